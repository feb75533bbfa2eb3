"""Which cells block the robot: those with something between a step and its head, and the brinks of drops."""

from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.safety.ground import BLOCKED, GROUND, PATCHES, UNSEEN, WAYS, deepest, follow_ground, inside
from romnav.safety.voxels import HEAD, SIDE, STEP, layers

WIDEST_NOTCH = 8  # patches between two brinks that are joined


@kernel
def occupancy(columns: np.ndarray, feet: np.ndarray, passable: int) -> np.ndarray:
    """[SIDE, SIDE] booleans. `feet` is in cells, and no rise or drop of up to `passable` layers blocks."""
    patches, occupied = follow_ground(columns, feet), np.empty((SIDE, SIDE), np.bool_)
    brinks = _joined(_brinks(patches, passable))
    for x in range(SIDE):
        for y in range(SIDE):
            patch = patches[x // 2, y // 2]
            in_the_way = (
                patch.found == BLOCKED
                and columns[x, y] & layers(int(patch.foot) + passable + 1, patch.level + STEP + HEAD) != 0
            )
            occupied[x, y] = in_the_way or brinks[x // 2, y // 2]
    return occupied


@kernel
def _brinks(patches: np.ndarray, passable: int) -> np.ndarray:
    """A drop shows as something too low under a patch, or as two levels of ground that meet."""
    brinks = np.zeros(patches.shape, np.bool_)
    for (x, y), patch in np.ndenumerate(patches):
        if patch.found == UNSEEN and 0 <= patch.top < patch.level - passable and not _is_crack(patches, x, y):
            _mark(brinks, patch, patch.top, patch.gap, x, y)
        for dx, dy in WAYS:
            lower = patches[x + dx, y + dy] if inside(x + dx, y + dy) else patch
            if lower.level < patch.level - passable and patch.found != BLOCKED and lower.found != BLOCKED:
                _mark(brinks, patch, lower.level, patch.gap + lower.gap + 1, x, y)
    return brinks


@helper
def _mark(brinks: np.ndarray, upper: Any, lower_level: int, gap: float, x: int, y: int) -> None:
    """If no stairs could hide between `upper` and a lower level, the last ground that was seen is a brink."""
    if lower_level < deepest(upper, gap):
        brinks[x if upper.blind else upper.source[0], y if upper.blind else upper.source[1]] = True


@helper
def _is_crack(patches: np.ndarray, x: int, y: int) -> bool:
    """Something lower shows here, but there is ground close by on two opposite sides."""
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        sides = 0
        for reach in (-2, -1, 1, 2):
            if inside(x + reach * dx, y + reach * dy):
                other = patches[x + reach * dx, y + reach * dy]
                if other.found == GROUND and abs(other.level - patches[x, y].level) <= STEP:
                    sides |= 1 if reach < 0 else 2
        if sides == 3:
            return True
    return False


@kernel
def _joined(brinks: np.ndarray) -> np.ndarray:
    """Only the patches that jut out furthest get marked along an edge, so mark the middles between them too."""
    joined = brinks.copy()
    for x, y in np.argwhere(brinks):
        for to_x in range(x, min(x + WIDEST_NOTCH + 1, PATCHES)):
            for to_y in range(max(y - WIDEST_NOTCH, 0), min(y + WIDEST_NOTCH + 1, PATCHES)):
                if brinks[to_x, to_y] and 16 < (to_x - x) ** 2 + (to_y - y) ** 2 <= WIDEST_NOTCH**2:
                    joined[(x + to_x + 1) // 2, (y + to_y + 1) // 2] = True
    return joined
