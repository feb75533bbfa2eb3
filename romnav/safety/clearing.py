"""Forget voxels that the sensor now sees past.

A ray through a voxel does not show it empty, since a tube fills only part of it. So a voxel is in doubt only when
every ray in a wide patch of directions around it goes further, and it is cleared only once so many rays have done so
that a thin rod would have been hit several times.
"""

import math

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.safety.voxels import DEEP, NEAR, SIDE, beside, drop_strays, smeared, top_layer

AZIMUTHS, ELEVATIONS = 96, 48  # bins of directions, about 3.75° each
THINNEST = 0.4  # cells
HITS_MISSED = 10.0  # that a rod so thin would have had, before its place is cleared
BEYOND = 3.0  # cells by which rays must pass a voxel
_PATCH_WIDTH = 3 * 2 * math.pi / AZIMUTHS  # rad
_NO_RAY = 1e9


@helper
def _direction(x: float, y: float, z: float) -> tuple[int, int, float]:
    """The bins and the length of a vector. Angles are measured along a diamond, which needs no arctangent."""
    level = math.sqrt(x * x + y * y)
    around = y / (abs(x) + abs(y) + 1e-9)
    around = 2 - around if x < 0 else around
    up = z / (abs(z) + level + 1e-9)
    return (
        min(int((around + 1) * AZIMUTHS / 4), AZIMUTHS - 1),
        min(int((up + 1) * ELEVATIONS / 2), ELEVATIONS - 1),
        math.sqrt(level * level + z * z),
    )


@kernel
def _sight(points: np.ndarray, eye: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the 3 × 3 bins around each: the nearest return, and the number of rays. Both are 0 at the view's rim."""
    nearest, rays = np.full((AZIMUTHS, ELEVATIONS), _NO_RAY), np.zeros((AZIMUTHS, ELEVATIONS))
    for point in points:
        azimuth, elevation, reach = _direction(point[0] - eye[0], point[1] - eye[1], point[2] - eye[2])
        nearest[azimuth, elevation] = min(nearest[azimuth, elevation], reach)
        rays[azimuth, elevation] += 1
    clear_to, count = np.zeros_like(nearest), np.zeros_like(rays)
    for azimuth in range(AZIMUTHS):
        sides = (azimuth - 1, azimuth, (azimuth + 1) % AZIMUTHS)
        for row in range(1, ELEVATIONS - 1):
            least, total, below, above, surrounded = _NO_RAY, 0.0, 0.0, 0.0, True
            for side in sides:
                least = min(least, nearest[side, row - 1], nearest[side, row], nearest[side, row + 1])
                in_side = rays[side, row - 1] + rays[side, row] + rays[side, row + 1]
                total, below, above = total + in_side, below + rays[side, row - 1], above + rays[side, row + 1]
                surrounded &= in_side > 0
            if surrounded and below > 0 and above > 0:
                clear_to[azimuth, row], count[azimuth, row] = least, total
    return clear_to, count


@kernel
def clear_seen_past(
    remembered: np.ndarray, doubt: np.ndarray, hits: np.ndarray, points: np.ndarray, eye: np.ndarray
) -> None:
    """`doubt` counts, for each column, the hits that it should have had since it was last free of doubt."""
    (clear_to, rays), confirmed = _sight(points, eye), hits | beside(hits, 1)
    gone, out_of_view, cleared = np.zeros_like(hits), np.zeros_like(hits), False
    for x in range(SIDE):
        for y in range(SIDE):
            unconfirmed = untested = remembered[x, y] & ~smeared(confirmed[x, y], 1) & ~DEEP
            passed, missed = 0, 0.0
            while untested:
                layer = top_layer(untested)
                untested ^= 1 << layer
                azimuth, elevation, reach = _direction(x + 0.5 - eye[0], y + 0.5 - eye[1], layer + 0.5 - eye[2])
                out_of_view[x, y] |= (rays[azimuth, elevation] == 0) << layer
                if clear_to[azimuth, elevation] > reach + BEYOND:
                    passed |= 1 << layer
                    missed = max(missed, rays[azimuth, elevation] * THINNEST / (THINNEST + reach * _PATCH_WIDTH))
            doubt[x, y] = doubt[x, y] + missed if passed else 0.0
            if doubt[x, y] >= HITS_MISSED:
                gone[x, y], doubt[x, y], cleared = _with_the_rest(passed, unconfirmed), 0.0, True
    if cleared:
        for (x, y), near in np.ndenumerate(beside(gone, 2)):
            fringe = _with_the_rest(near & out_of_view[x, y], out_of_view[x, y])
            remembered[x, y] &= ~(gone[x, y] | fringe)
        drop_strays(remembered, hits)


@helper
def _with_the_rest(gone: int, column: int) -> int:
    """A thing that has left takes along its parts above and below the view."""
    while True:
        grown = smeared(gone, NEAR) & column
        if grown == gone:
            return gone
        gone = grown
