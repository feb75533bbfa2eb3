"""Where a G1 can stand: the tops of shapes, on a grid, eroded by the robot's radius and headroom."""

import math

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.world.geometry import FAR, distance, local_point, normal_w, vertical_span
from romnav.world.shapes import bounds
from romnav.world.solids import BUCKET, Solids, gather_solids, height_below, members_at

CELL = 0.2  # m
RADIUS = 0.25
HEADROOM = 1.4
STEP = 0.2 + 1e-4  # the highest step, with room for rounding
STEEPEST = math.cos(math.radians(30))  # the least upward part of a walkable normal

# One walkable surface of one cell, and the shape that carries it. Cell (i, j) spans CELL · [i, i + 1) in x.
FOOTING = np.dtype([("cell", "i4", 2), ("height", "f4"), ("shape", "i4")])
_COMPASS = np.array([(math.cos(k * math.pi / 4), math.sin(k * math.pi / 4)) for k in range(8)])
_OFF_SEAM = 3.1e-4  # m. Shapes often meet on round coordinates, where rounding can leave a crack.


def find_footing(shapes: np.ndarray) -> np.ndarray:
    """FOOTING records, ordered by cell and then by height."""
    low, high = bounds(shapes)
    first, last = (np.floor(edge[:2] / CELL).astype(np.int64) for edge in (low.min(axis=0), high.max(axis=0)))
    found = _find(gather_solids([shapes]), low, high, first, last)
    footing = np.zeros(len(found), FOOTING)
    footing["cell"], footing["height"], footing["shape"] = found[:, :2], found[:, 2], found[:, 3]
    return footing[np.lexsort(found[:, 2::-1].T)]


@kernel
def _find(solids: Solids, low: np.ndarray, high: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    found = [0.0][:0]  # an empty list that Numba can type
    for row in range(first[0], last[0] + 1):
        for column in range(first[1], last[1] + 1):
            x, y = (row + 0.5) * CELL + _OFF_SEAM, (column + 0.5) * CELL + _OFF_SEAM / 2
            start, stop = members_at(solids, 0, x, y)
            for member in range(start, stop):
                top = _exposed_top(solids, member, start, stop, x, y)
                if top > -FAR and _body_fits(solids, low, high, x, y, top) and _ground_extends(solids, x, y, top):
                    found.extend([float(row), float(column), top, float(solids.members[member])])
    return np.array(found).reshape(-1, 4)


@helper
def _exposed_top(solids: Solids, member: int, start: int, stop: int, x: float, y: float) -> float:
    """The height of one member's top, if it is gentle and has headroom; else -FAR."""
    shape = solids.shapes[solids.members[member]]
    bottom, top = vertical_span(shape, x, y)
    if bottom > top or normal_w(shape, (x, y, top))[2] < STEEPEST:
        return -FAR
    for other in range(start, stop):
        other_bottom, other_top = vertical_span(solids.shapes[solids.members[other]], x, y)
        covers = other_top > top + 1e-4 or (other_top > top - 1e-4 and other < member)  # one of equal tops counts
        if covers and other_bottom <= min(other_top, top + HEADROOM):
            return -FAR
    return top


@helper
def _ground_extends(solids: Solids, x: float, y: float, z: float) -> bool:
    """No drop and no high step lies within the radius."""
    for way in _COMPASS:
        height = z
        for reach in (RADIUS / 2, RADIUS):
            beyond = height_below(solids, 0, x + way[0] * reach, y + way[1] * reach, height + 2 * STEP)
            if abs(beyond - height) > STEP:
                return False
            height = beyond
    return True


@helper
def _body_fits(solids: Solids, low: np.ndarray, high: np.ndarray, x: float, y: float, z: float) -> bool:
    """An upright capsule, from step height to head height, touches no shape, however thin."""
    for corner in range(4):  # a bucket is as wide as the body, so these four hold all its neighbours
        start, stop = members_at(solids, 0, x + (corner % 2 - 0.5) * BUCKET, y + (corner // 2 - 0.5) * BUCKET)
        for index in solids.members[start:stop]:
            apart = max(low[index, 0] - x, x - high[index, 0], low[index, 1] - y, y - high[index, 1]) > RADIUS
            if apart or high[index, 2] <= z + STEP or low[index, 2] >= z + HEADROOM:
                continue
            bottom, top = z + STEP + RADIUS, z + HEADROOM - RADIUS
            for _ in range(12):  # the distance to a convex shape is convex along the capsule's axis
                third = (top - bottom) / 3
                lower = distance(solids.shapes[index], local_point(solids.shapes[index], (x, y, bottom + third)))
                upper = distance(solids.shapes[index], local_point(solids.shapes[index], (x, y, top - third)))
                if min(lower, upper) < RADIUS - 1e-3:
                    return False
                bottom, top = (bottom, top - third) if lower < upper else (bottom + third, top)
    return True
