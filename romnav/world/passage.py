"""Whether a corridor can be crossed without a foot on a hazard or in a gap."""

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.world.hazards import is_near, outside, reaches
from romnav.world.solids import Solids, gather_solids, height_below

PITCH = 0.025  # m between the footholds that are tried
SOLE = (4, 2)  # pitches from the middle of a sole to its end and its side
LONGEST, NARROWEST, WIDEST = 24, 4, 18  # pitches from one foot to the other: 0.6 m ahead, and 0.1 to 0.45 m aside
HIGHEST = 0.2  # m from one foot to the other


def has_passage(ground: np.ndarray, hazards: np.ndarray, length: float, width: float) -> bool:
    """From x = 0 to `length`, by alternate feet that point along x."""
    return _has_passage(gather_solids([ground]), hazards, round(length / PITCH), round(width / PITCH))


@kernel
def _has_passage(solids: Solids, hazards: np.ndarray, rows: int, columns: int) -> bool:
    heights, clean = np.empty((rows, columns)), np.ones((rows, columns), np.bool_)
    for row, column in np.ndindex(rows, columns):
        x, y = row * PITCH, (column - (columns - 1) / 2) * PITCH
        heights[row, column] = z = height_below(solids, 0, x, y, 9.0)
        for item in hazards:
            if is_near(item, x, y, 0.0) and reaches(item, z) and outside(item, x, y) < 0:
                clean[max(row - SOLE[0], 0) : row + SOLE[0] + 1, max(column - SOLE[1], 0) : column + SOLE[1] + 1] = (
                    False
                )

    reached = np.zeros((2, rows, columns), np.bool_)  # by the left foot and the right
    reached[:, 0] = clean[0]
    for row in range(1, rows):
        for foot, column in np.ndindex(2, columns):
            if clean[row, column] and _bears_a_foot(heights, row, column):
                reached[foot, row, column] = _in_reach(reached[1 - foot], heights, row, column, 1 - 2 * foot)
    return bool(reached[:, -1].any())


@helper
def _bears_a_foot(heights: np.ndarray, row: int, column: int) -> bool:
    """The middle half of the sole is held up, and its ends meet no riser."""
    for other in range(max(row - SOLE[0], 0), min(row + SOLE[0] + 1, len(heights))):
        rise = heights[other, column] - heights[row, column]
        if rise > 0.05 or (rise < -0.05 and 2 * abs(other - row) <= SOLE[0]):
            return False
    return True


@helper
def _in_reach(other_foot: np.ndarray, heights: np.ndarray, row: int, column: int, leftward: int) -> bool:
    for behind in range(row, max(row - LONGEST, 0) - 1, -1):
        for apart in range(NARROWEST, WIDEST + 1):
            beside = column - leftward * apart
            stands = 0 <= beside < heights.shape[1] and other_foot[behind, beside]
            if stands and abs(heights[behind, beside] - heights[row, column]) <= HIGHEST:
                return True
    return False
