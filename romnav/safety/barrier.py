"""The barrier h: positive where the robot's axis may be, and negative inside inflated obstacles.

With −Δu = 1 in free space and u = 0 elsewhere, h = √u there, so that it is a length. Inside, h is the distance to the
nearest occupied cell less the radius: its gradient leads away from the obstacle, never through it.
Positions are metres from the window's low corner.
"""

import math
from typing import NamedTuple

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.safety.poisson import TOLERANCE, solve_poisson
from romnav.safety.voxels import CELL, SIDE

RADIUS = 0.32  # m. A walking G1's hands reach 0.30 m from its axis.
_SEARCH = 11  # cells; distances saturate here
_INWARDS = (np.minimum(np.arange(SIDE), np.arange(SIDE)[::-1]).astype(np.float32) + 1) * CELL - RADIUS
_FROM_RIM = np.minimum.outer(_INWARDS, _INWARDS)  # m. Nothing is known beyond the window, so its rim blocks too.


class Barrier(NamedTuple):
    potential: np.ndarray  # u, in m²
    clearance: np.ndarray  # m from the inflated obstacles; negative inside


def barrier_of(occupied: np.ndarray) -> Barrier:
    clearance = np.minimum(_distances(occupied) - np.float32(RADIUS), _FROM_RIM)
    return Barrier(solve_poisson(clearance > 0, TOLERANCE).astype(np.float32) * CELL**2, clearance)


@kernel
def _distances(occupied: np.ndarray) -> np.ndarray:
    """Metres to the nearest occupied cell's centre: along one axis, and then along the other."""
    squares = np.where(occupied, np.int16(0), np.int16(_SEARCH**2))
    for _ in range(2):
        nearest, flat = squares.flatten(), squares.ravel()
        for shift in range(1, _SEARCH):
            cells, square = np.uint64(shift * SIDE), np.int16(shift * shift)
            for cell in range(np.uint64(SIDE * SIDE) - cells):
                nearest[cell] = min(nearest[cell], np.int16(flat[cell + cells] + square))
            for cell in range(np.uint64(SIDE * SIDE) - cells):
                nearest[cell + cells] = min(nearest[cell + cells], np.int16(flat[cell] + square))
        squares = np.ascontiguousarray(nearest.reshape(SIDE, SIDE).T)
    return np.sqrt(squares.astype(np.float32)) * np.float32(CELL)


@helper
def sample(field: np.ndarray, x: float, y: float) -> float:
    """Bilinear between cell centres, and constant beyond the outermost."""
    x, y = min(max(x / CELL - 0.5, 0.0), SIDE - 1.001), min(max(y / CELL - 0.5, 0.0), SIDE - 1.001)
    row, column, down, right = int(x), int(y), x % 1, y % 1
    upper = field[row, column] * (1 - right) + field[row, column + 1] * right
    return upper * (1 - down) + (field[row + 1, column] * (1 - right) + field[row + 1, column + 1] * right) * down


@helper
def slope(field: np.ndarray, x: float, y: float) -> tuple[float, float]:
    return (
        (sample(field, x + CELL, y) - sample(field, x - CELL, y)) / (2 * CELL),
        (sample(field, x, y + CELL) - sample(field, x, y - CELL)) / (2 * CELL),
    )


@kernel
def height(barrier: Barrier, x: float, y: float) -> float:
    """h"""
    clearance = sample(barrier.clearance, x, y)
    return math.sqrt(sample(barrier.potential, x, y)) if clearance > 0 else clearance


@helper
def free_run(barrier: Barrier, x: float, y: float, way: tuple[float, float], limit: float, least: float) -> float:
    """Metres, up to `limit`, along the unit vector `way` before the clearance falls below `least`."""
    run = 0.0
    while run < limit:
        spare = sample(barrier.clearance, x + run * way[0], y + run * way[1]) - least
        if spare < 0.002:
            return run
        run += spare
    return limit
