"""A way round on the filter's own map, by breadth-first search."""

import math

import numpy as np

from romnav.core.jit import kernel
from romnav.safety.voxels import CELL, SIDE

BERTH = 0.12  # m of clearance on the way. The filter all but stops in less.
LEAD = 12  # cells from the robot to its waypoint
_MOVES = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])


@kernel
def next_waypoint(clearance: np.ndarray, at: np.ndarray, target: np.ndarray) -> np.ndarray:
    """On the way to the reachable place that is nearest to `target`. All are in metres from the window's corner."""
    cells, parent, depth = np.empty((SIDE**2, 2), np.int64), np.zeros(SIDE**2, np.int64), np.zeros(SIDE**2, np.int64)
    cells[0] = min(int(at[0] / CELL), SIDE - 1), min(int(at[1] / CELL), SIDE - 1)
    found, current, count, best, least = np.zeros((SIDE, SIDE), np.bool_), 0, 1, 0, 1e18
    found[cells[0, 0], cells[0, 1]] = True
    while current < count:
        i, j = cells[current]
        gap = math.hypot((i + 0.5) * CELL - target[0], (j + 0.5) * CELL - target[1])
        enough = min(BERTH, clearance[i, j])  # from a tight spot, any move to more room will do
        if gap < least:
            best, least = current, gap
        for move in range(4 + 4 * (depth[current] % 2)):  # with diagonals every other time, the front is round
            x, y = i + _MOVES[move, 0], j + _MOVES[move, 1]
            if 0 <= x < SIDE and 0 <= y < SIDE and not found[x, y] and clearance[x, y] > enough:
                found[x, y], parent[count], depth[count] = True, current, depth[current] + 1
                cells[count] = x, y
                count += 1
        current += 1
    while depth[best] > LEAD:
        best = parent[best]
    return (cells[best] + 0.5) * CELL
