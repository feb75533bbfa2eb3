"""Tell returns from the robot itself from those of things that it stands next to."""

import math

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.safety.voxels import HEAD, NEAR, beside, layers, smeared

CORE = 6.5  # cells from the robot's axis, within which its limbs move
REACH = 16  # cells. Mounts, cables and the mixed pixels at their edges reach this far.
_PATCH = REACH + 3  # cells each way
_WAYS = np.array([(math.cos(turn * math.pi / 16), math.sin(turn * math.pi / 16)) for turn in range(32)])


@kernel
def drop_own_body(hits: np.ndarray, feet: np.ndarray) -> None:
    """Remove from `hits` whatever is joined to the robot's core, unless it runs on past REACH, as a wall does."""
    x, y, floor = int(feet[0]) - _PATCH, int(feet[1]) - _PATCH, int(feet[2])
    patch = hits[x : x + 2 * _PATCH + 1, y : y + 2 * _PATCH + 1]
    raised = np.ascontiguousarray(patch & layers(floor + 2, floor + HEAD + NEAR))
    body = _joined_to_core(raised)
    if body.any():
        solid = raised | beside(raised, 1)
        for (row, column), voxels in np.ndenumerate(body):
            taller = solid[row, column] >> floor + HEAD + 1
            if voxels and not taller:
                patch[row, column] &= ~voxels | _running_on(solid, row, column, voxels)


@kernel
def _joined_to_core(raised: np.ndarray) -> np.ndarray:
    body, near, grown = np.zeros_like(raised), np.zeros_like(raised), True
    while grown:
        grown = False
        for (row, column), voxels in np.ndenumerate(raised):
            away = math.sqrt((row - _PATCH) ** 2 + (column - _PATCH) ** 2)
            joined = voxels if away <= CORE else voxels & smeared(near[row, column], NEAR) if away <= REACH else 0
            grown |= joined != body[row, column]
            body[row, column] = joined
        near = body | beside(body, NEAR)
    return body


@helper
def _running_on(solid: np.ndarray, row: int, column: int, voxels: int) -> int:
    """Those of a column's `voxels` from which a level, unbroken line leads out of the patch."""
    leading_out = 0
    for way in _WAYS:
        unbroken, x, y = voxels, row + 0.5, column + 0.5
        while unbroken and (x - _PATCH) ** 2 + (y - _PATCH) ** 2 < (_PATCH - 1) ** 2:
            unbroken &= solid[int(x), int(y)]
            x, y = x + way[0], y + way[1]
        leading_out |= unbroken
    return leading_out
