"""The voxels that have been seen, in a window that follows the robot."""

import numpy as np

from romnav.core.jit import kernel
from romnav.safety.clearing import clear_seen_past
from romnav.safety.occupancy import occupancy
from romnav.safety.own_body import CORE, drop_own_body
from romnav.safety.voxels import CELL, SIDE, STEP, drop_strays, scrolled, voxels_of

FEET_AT = np.array([SIDE // 2, SIDE // 2, 22])  # cells from the window's low corner
_SLACK = np.array([2, 2, 4])  # cells by which the window moves, so that the ground's patches stay the same cells
# Floors and walls are often at round coordinates. This keeps those off the cells' borders, where rounding would rule.
_OFF_BORDER = np.array([1e-3, 1e-3, 0.5])
_FARTHEST = 1e6  # cells
_EXPONENT = 0x7FF << 52  # of a float64; all set in NaN and infinity


class Memory:
    def __init__(self) -> None:
        self.corner = np.zeros(3, np.int64)  # of the window, in cells of the fixed frame
        self._columns, self._doubt = np.zeros((SIDE, SIDE), np.int64), np.zeros((SIDE, SIDE), np.float32)
        self._feet = FEET_AT.astype(float)

    def take_in(self, cloud: np.ndarray, feet: np.ndarray, eye: np.ndarray, may_clear: bool) -> bool:
        """False if the cloud shows nothing beyond the robot's own body."""
        move = np.rint((feet / CELL - FEET_AT - self.corner) / _SLACK).astype(np.int64) * _SLACK
        if move.any():
            self.corner += move
            self._columns = scrolled(self._columns, *move)
            self._doubt = np.roll(self._doubt, -move[:2], (0, 1))
        offset = _OFF_BORDER - self.corner
        self._feet, eye = feet / CELL + offset, eye / CELL + offset
        points, beyond_body = _in_cells(cloud, offset, self._feet)
        hits = voxels_of(points, eye)
        if may_clear:
            clear_seen_past(self._columns, self._doubt, hits, points, eye)
        drop_own_body(hits, self._feet)
        floor = int(self._feet[2])
        self._columns |= hits & (0b11111 << floor - 2)  # level with the feet, even a lone return is ground
        drop_strays(hits, self._columns)
        self._columns |= hits
        return beyond_body

    def occupancy(self, hurdle: float) -> np.ndarray:
        return occupancy(self._columns, self._feet, max(round(hurdle / CELL) + 1, STEP))


@kernel
def _in_cells(cloud: np.ndarray, offset: np.ndarray, feet: np.ndarray) -> tuple[np.ndarray, bool]:
    """The finite points, and whether any lies beyond the body. Compiled code can tell NaN only by its bits."""
    points, bits, count, beyond = np.empty_like(cloud), cloud.view(np.int64), 0, False
    for index in range(len(cloud)):
        if max(bits[index, 0] & _EXPONENT, bits[index, 1] & _EXPONENT, bits[index, 2] & _EXPONENT) == _EXPONENT:
            continue
        for axis in range(3):
            points[count, axis] = cloud[index, axis] / CELL + offset[axis]
        x, y, z = points[count, 0] - feet[0], points[count, 1] - feet[1], points[count, 2]
        if max(abs(x), abs(y), abs(z)) < _FARTHEST:
            beyond |= x * x + y * y > CORE**2
            count += 1
    return points[:count], beyond
