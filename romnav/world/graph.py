"""Walkable surfaces as a graph: one node for each surface of each cell, linked to its eight neighbours."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.world.footing import CELL, STEP

WAYS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])  # four sides, then corners
NODE = np.dtype(
    [
        ("position", "f4", 3),
        ("links", "i4", len(WAYS)),  # nodes of the same scene; -1 where the way is blocked
        ("clearance", "f4"),  # m to the nearest node that has a blocked way
        ("label", "i4"),
    ],
    align=True,  # or a GPU would read them byte by byte
)
GRID = np.dtype([("first", "i8", 2), ("size", "i8", 2), ("first_cell", "i8")], align=True)


class Graphs(NamedTuple):
    """The graphs of many scenes in flat arrays."""

    nodes: np.ndarray
    first_node: np.ndarray  # [scenes + 1] into `nodes`
    grids: np.ndarray  # GRID records
    cell_start: np.ndarray  # the first node of each cell, counted within its scene


def link_nodes(footing: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """NODE records for `footing`, without their clearance."""
    nodes = np.zeros(len(footing), NODE)
    nodes["position"][:, :2], nodes["position"][:, 2] = (footing["cell"] + 0.5) * CELL, footing["height"]
    nodes["label"] = labels
    _link(gather_graphs([nodes]), nodes)
    return nodes


def gather_graphs(scenes: Sequence[np.ndarray]) -> Graphs:
    """Index one array of nodes per scene."""
    grids, starts, first_cell = np.zeros(len(scenes), GRID), [], 0
    for index, nodes in enumerate(scenes):
        cells = np.floor(nodes["position"][:, :2] / CELL).astype(np.int64)
        first = cells.min(axis=0)
        size = cells.max(axis=0) - first + 1
        grids[index] = first, size, first_cell
        first_cell += size.prod() + 1
        counts = np.bincount((cells - first) @ (size[1], 1), minlength=size.prod())
        starts.append(np.concatenate([[0], counts.cumsum()], dtype=np.int32))
    return Graphs(np.concatenate(scenes), np.cumsum([0, *map(len, scenes)]), grids, np.concatenate(starts))


@helper
def nearest_node(graphs: Graphs, scene: int, point: Any, cells: int, height: float) -> int:
    """The closest node within `cells` cells and `height` metres up or down; -1 if there is none."""
    grid, nodes = graphs.grids[scene], graphs.nodes[graphs.first_node[scene] :]
    row, column = math.floor(point[0] / CELL) - grid.first[0], math.floor(point[1] / CELL) - grid.first[1]
    left, right = max(column - cells, 0), min(column + cells + 1, grid.size[1])
    best, least = -1, 1e9
    for near_row in range(max(row - cells, 0), min(row + cells + 1, grid.size[0]) if left < right else 0):
        row_start = grid.first_cell + near_row * grid.size[1]
        for node in range(graphs.cell_start[row_start + left], graphs.cell_start[row_start + right]):
            away = separation(nodes[node].position, point)
            if away < least and abs(nodes[node].position[2] - point[2]) <= height:
                best, least = node, away
    return best


@helper
def separation(a: Any, b: Any) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


@helper
def slide(nodes: np.ndarray, node: int, x: float, y: float, dx: float, dy: float) -> tuple[int, float, float]:
    """Move by less than a cell. The part of the move that would enter a blocked cell is dropped."""
    node, x = _slide_along(nodes, node, 0, x + dx)
    node, y = _slide_along(nodes, node, 1, y + dy)
    return node, x, y


@helper
def _slide_along(nodes: np.ndarray, node: int, axis: int, wanted: float) -> tuple[int, float]:
    offset = wanted - nodes[node].position[axis]
    if abs(offset) <= CELL / 2:
        return node, wanted
    beyond = nodes[node].links[axis if offset > 0 else axis + 2]
    if beyond >= 0:
        return beyond, wanted
    return node, nodes[node].position[axis] + math.copysign(CELL / 2 - 1e-4, offset)


@kernel
def _link(graphs: Graphs, nodes: np.ndarray) -> None:
    for node in nodes:
        for way in range(4):
            x, y = node.position[0] + CELL * WAYS[way, 0], node.position[1] + CELL * WAYS[way, 1]
            node.links[way] = nearest_node(graphs, 0, (x, y, np.float64(node.position[2])), 0, STEP)
    # A diagonal is open when both ways round it are. So it cuts no corner, yet may span two treads.
    for node in nodes:
        for way in range(4):
            turned = (way + 1) % 4
            first, second = node.links[way], node.links[turned]
            is_open = first >= 0 and second >= 0 and nodes[first].links[turned] == nodes[second].links[way]
            node.links[4 + way] = nodes[first].links[turned] if is_open else -1
