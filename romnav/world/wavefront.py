"""Distance fields over a scene's nodes, by a wavefront that advances half a cell at a time.

No edge is shorter than that, so the nodes of one front cannot improve each other and need no sorting.
"""

import math

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.world.footing import CELL
from romnav.world.geometry import FAR
from romnav.world.graph import separation, slide

KEEP_CLEAR = 0.7  # m of clearance, below which a guide's route costs more
EDGE_COST = 4.0  # extra cost per metre at no clearance
STRIDE = CELL / 2  # m between the points at which a route is traced
_FRONT = CELL / 2
_FRONTS = 16  # a ring of them, longer than the costliest edge


@helper
def slowness(clearance: float) -> float:
    return 1 + EDGE_COST * max(1 - clearance / KEEP_CLEAR, 0.0) ** 2


@helper
def lower_side(nodes: np.ndarray, field: np.ndarray, node: int, axis: int) -> tuple[float, int]:
    """The lower value among a node's two neighbours along an axis, and the side (±1) on which it lies."""
    ahead, behind = nodes[node].links[axis], nodes[node].links[axis + 2]
    forward, backward = field[ahead] if ahead >= 0 else FAR, field[behind] if behind >= 0 else FAR
    return (forward, 1) if forward < backward else (backward, -1)


@helper
def _descent(nodes: np.ndarray, guide: np.ndarray, node: int, axis: int) -> float:
    value, side = lower_side(nodes, guide, node, axis)
    return side * max(guide[node] - value, 0.0)


@helper
def descend(nodes: np.ndarray, guide: np.ndarray, node: int, x: float, y: float) -> tuple[int, float, float]:
    """One STRIDE down a guide field."""
    dx, dy = _descent(nodes, guide, node, 0), _descent(nodes, guide, node, 1)
    slope = math.hypot(dx, dy) + 1e-9
    return slide(nodes, node, x, y, STRIDE * dx / slope, STRIDE * dy / slope)


@helper
def _eikonal(nodes: np.ndarray, field: np.ndarray, node: int) -> float:
    """The upwind solution of |∇T| = slowness at one node."""
    cost = CELL * slowness(nodes[node].clearance)
    a, b = lower_side(nodes, field, node, 0)[0], lower_side(nodes, field, node, 1)[0]
    return min(a, b) + cost if abs(a - b) >= cost else (a + b + math.sqrt(2 * cost**2 - (a - b) ** 2)) / 2


@helper
def offer(nodes: np.ndarray, field: np.ndarray, node: int, way: int, guide: bool) -> tuple[int, float]:
    """The node beyond one of a node's links, and the value that it can take by that link; FAR if none."""
    beyond = nodes[node].links[way]
    if beyond < 0 or field[beyond] <= field[node]:
        return beyond, FAR
    if guide:
        return beyond, _eikonal(nodes, field, beyond)
    return beyond, field[node] + separation(nodes[node].position, nodes[beyond].position)


@kernel
def spread(field: np.ndarray, nodes: np.ndarray, sources: np.ndarray, limit: float, guide: bool) -> None:
    """Fill `field` with the distance to the nearest of `sources`; FAR where that exceeds `limit`.

    The plain field is the geodesic: the 3D length of the shortest path along links. A `guide` keeps away from
    edges and has no preference for the grid's directions, so its gradient is a smooth route.
    """
    field[: len(nodes)] = FAR
    fronts, sizes = np.empty((_FRONTS, len(nodes)), np.int32), np.zeros(_FRONTS, np.int64)
    front_of = np.full(len(nodes), -1, np.int32)
    for source in sources:
        field[source], front_of[source], fronts[0, sizes[0]] = 0.0, 0, source
        sizes[0] += 1
    front, waiting = 0, len(sources)
    while waiting:
        slot = front % _FRONTS
        for node in fronts[slot, : sizes[slot]]:
            if front_of[node] != front:
                continue  # it moved to an earlier front
            for way in range(4 if guide else 8):
                beyond, value = offer(nodes, field, node, way, guide)
                if value <= limit and value < FAR and value < field[beyond]:
                    field[beyond] = value
                    later = min(max(int(value / _FRONT), front + 1), front + _FRONTS - 1)
                    if front_of[beyond] != later:
                        front_of[beyond], fronts[later % _FRONTS, sizes[later % _FRONTS]] = later, beyond
                        sizes[later % _FRONTS] += 1
                        waiting += 1
        waiting -= sizes[slot]
        sizes[slot] = 0
        front += 1


def geodesics(nodes: np.ndarray, sources: np.ndarray, limit: float = np.inf) -> np.ndarray:
    """Metres from the nearest of `sources` to every node; inf where no path is within `limit`."""
    field = np.empty(len(nodes), np.float32)
    spread(field, nodes, np.atleast_1d(sources).astype(np.int64), float(min(limit, FAR)), False)
    return np.where(field < FAR, field, np.inf)
