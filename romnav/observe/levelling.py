"""Find how the waist camera is tilted on its mount, from the fact that most ground is level."""

import numpy as np

from romnav.core.jit import helper, kernel

LEVELLING = np.dtype([("tilt", "f8", 2), ("certainty", "f8", 2)])  # the slope that level ground shows, ahead and left
_BLOCK, _APART = 4, 3  # pixels whose points are averaged, each way; blocks between the two ends of a slope
_STEP = 0.012  # m: two blocks that differ by much more are on different levels
_FORGETTING = 0.99


@kernel
def level(points: np.ndarray, ranges: np.ndarray, levelling: np.ndarray) -> None:
    """Improve the estimate from `points` [rows, columns, 3] around the camera, and turn them by it."""
    blocks = np.zeros((points.shape[0] // _BLOCK, points.shape[1] // _BLOCK, 4))
    for row, column in np.ndindex(ranges.shape):
        block = blocks[row // _BLOCK, column // _BLOCK]
        block[3] += ranges[row, column] > 0
        for axis in range(3):
            block[axis] += points[row, column, axis]
    tilt, certainty = levelling["tilt"], levelling["certainty"]
    prior = tilt.copy()
    for attempt in range(5 if certainty[0] == 0 else 1, 0, -1):  # the first frame's early tries are lenient
        for axis in range(2):
            weight, pull = _evidence(blocks, tilt, axis, _STEP * (1 + attempt) / 2)
            tilt[axis] += (pull + certainty[axis] * (prior[axis] - tilt[axis])) / (weight + certainty[axis] + 1e-3)
            certainty[axis] = _FORGETTING * certainty[axis] + weight * (attempt == 1)
    for point in points.reshape(-1, 3):
        x, y, z = point[0], point[1], point[2]
        point[0], point[1], point[2] = x + tilt[0] * z, y + tilt[1] * z, z - tilt[0] * x - tilt[1] * y


@helper
def _evidence(blocks: np.ndarray, tilt: np.ndarray, axis: int, step: float) -> tuple[float, float]:
    """The sums of a robust least-squares fit of what slope is left along one axis."""
    weight = pull = 0.0
    down, across = _APART * (1 - axis), _APART * axis
    for row in range(blocks.shape[0] - down):
        for column in range(blocks.shape[1] - across):
            one, other = blocks[row, column], blocks[row + down, column + across]
            if min(one[3], other[3]) >= _BLOCK**2 - 2:
                run = one[0] / one[3] - other[0] / other[3], one[1] / one[3] - other[1] / other[3]
                rise = one[2] / one[3] - other[2] / other[3] - tilt[0] * run[0] - tilt[1] * run[1]
                trust = (abs(run[axis]) < 0.4) / (1 + (rise / step) ** 2) ** 2
                weight, pull = weight + trust * run[axis] ** 2, pull + trust * run[axis] * rise
    return weight, pull
