"""What the map says of walking straight along each column of an image. The encoders learn to see it."""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.world.atlas import Atlas
from romnav.world.footing import CELL
from romnav.world.graph import slide
from romnav.world.shapes import FLIGHTS
from romnav.world.wavefront import geodesics

FARTHEST = 10.0  # m
MOUTH = 1.4  # m of walk around the end of a flight
_STRIDE = 0.8 * CELL
WAY = np.dtype(
    [
        ("reach", "f4"),  # log(1 + metres) until the way is blocked
        ("climb", "f4"),  # by then, from -1 to 1
        ("mouth", "f4", 2),  # how closely it passes the foot of a flight, and the head of one, from 0 to 1
    ]
)
WAY_SIZE = WAY.itemsize // 4


def ways_from(atlas: Atlas, scenes: np.ndarray, nodes: np.ndarray, headings: np.ndarray) -> np.ndarray:
    """[N, columns, WAY_SIZE], from the atlas's `nodes` [N] along `headings` [N, columns] in the world."""
    mouths = np.concatenate([_mouths(scene.nodes) for scene in atlas.scenes])
    ways = np.zeros(headings.shape, WAY)
    _walk(ways, atlas.graphs.nodes, mouths, atlas.graphs.first_node[scenes], nodes, headings)
    return ways.view(np.float32).reshape(*headings.shape, WAY_SIZE)


def _mouths(nodes: np.ndarray) -> np.ndarray:
    """For each node, its nearness to the foot of a flight and to the head of one, [nodes, 2]."""
    on_flight, heights = np.isin(nodes["label"], FLIGHTS), nodes["position"][:, 2]
    rise = np.zeros(len(nodes))
    for links in nodes["links"].T[:4]:
        onward = np.where(links >= 0, links, np.arange(len(nodes)))
        entering = ~on_flight & on_flight[onward]
        rise[entering] = (heights[onward[onward[onward]]] - heights)[entering]  # three cells pass the first tread
    distances = [geodesics(nodes, np.flatnonzero(ends), MOUTH) for ends in (rise > 0.03, rise < -0.03)]
    return (1 - np.stack(distances, axis=1) / MOUTH).clip(0)


@helper
def _follow(way: Any, nodes: np.ndarray, mouths: np.ndarray, node: int, heading: float) -> None:
    x, y, level = np.float64(nodes[node].position[0]), np.float64(nodes[node].position[1]), nodes[node].position[2]
    dx, dy, reach, climb = _STRIDE * math.cos(heading), _STRIDE * math.sin(heading), 0.0, 0.0
    while reach < FARTHEST:
        wanted_x, wanted_y = x + dx, y + dy
        node, x, y = slide(nodes, node, x, y, dx, dy)
        if abs(x - wanted_x) + abs(y - wanted_y) > _STRIDE / 4:  # it may graze an edge
            break
        reach, climb = reach + _STRIDE, nodes[node].position[2] - level
        if abs(climb) < 0.2 and reach > 0.5:
            way.mouth[0], way.mouth[1] = max(way.mouth[0], mouths[node, 0]), max(way.mouth[1], mouths[node, 1])
    way.reach, way.climb = math.log1p(reach), math.tanh(2 * climb)


@kernel
def _walk(
    ways: np.ndarray,
    nodes: np.ndarray,
    mouths: np.ndarray,
    firsts: np.ndarray,
    starts: np.ndarray,
    headings: np.ndarray,
) -> None:
    for (image, column), heading in np.ndenumerate(headings):
        first = firsts[image]
        _follow(ways[image, column], nodes[first:], mouths[first:], starts[image] - first, heading)
