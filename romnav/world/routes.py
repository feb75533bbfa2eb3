"""Routes as lines of floor points [K, 3], a few centimetres apart."""

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from romnav.core.jit import kernel
from romnav.world.geometry import FAR
from romnav.world.scene import Scene
from romnav.world.wavefront import STRIDE, descend, spread

_SMOOTHING = 0.15  # m


def route_between(scene: Scene, start: int, goal: int) -> np.ndarray:
    """Between two nodes that are connected. It keeps away from edges where it can."""
    guide = np.empty(len(scene.nodes), np.float32)
    spread(guide, scene.nodes, np.array([goal], np.int64), np.float64(FAR), True)
    traced = _trace(scene.nodes, guide, start)
    route = gaussian_filter1d(traced, _SMOOTHING / STRIDE, axis=0, mode="nearest")
    return evenly(np.vstack([traced[0], route, scene.nodes["position"][goal]]))


def lengths_along(route: np.ndarray) -> np.ndarray:
    return np.r_[0, np.linalg.norm(np.diff(route, axis=0), axis=1).cumsum()]


def evenly(corners: np.ndarray, spacing: float = STRIDE) -> np.ndarray:
    """The line through `corners`, from end to end, with its points at most `spacing` apart."""
    along = lengths_along(corners)
    wanted = np.linspace(0, along[-1], math.ceil(along[-1] / spacing) + 1)
    return np.stack([np.interp(wanted, along, column) for column in corners.T], axis=1)


def distance_to_end(route: np.ndarray, point: np.ndarray) -> float:
    """Straight to the route's nearest point, and from there along it."""
    away, along = np.linalg.norm(route - point, axis=1), lengths_along(route)
    return float(away.min() + along[-1] - along[away.argmin()])


@kernel
def _trace(nodes: np.ndarray, guide: np.ndarray, node: int) -> np.ndarray:
    points = np.empty((int(2 * guide[node] / STRIDE) + 1, 3))
    x, y, count = np.float64(nodes[node].position[0]), np.float64(nodes[node].position[1]), 0
    while count < len(points) and (guide[node] > 0 or count == 0):
        points[count], count = (x, y, np.float64(nodes[node].position[2])), count + 1
        node, x, y = descend(nodes, guide, node, x, y)
    return points[:count]
