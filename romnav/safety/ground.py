"""Which cells block the robot: those with something between a step and its head, and the brinks of drops.

The ground is followed outwards from the feet, a step at a time, so stairs and ramps are ground and other storeys are
never met. That is done on patches of 2 × 2 cells, which a sparse scan fills better.
"""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.safety.voxels import HEAD, SIDE, STEP, layers, top_layer

PATCHES = SIDE // 2
HIDDEN_FALL = 1.0  # layers that the ground may fall for each unseen patch
# A robot that starts on stairs has not seen the treads around its feet.
BLIND_FALL = 1.5  # layers for each patch, until some ground is seen
BLIND_RISE = 5  # layers above a step, at which a flat surface may be the first ground seen
# What the flood finds in a patch. Each is also the cost of entering it, so seen ground is followed first.
GROUND, UNSEEN, BLOCKED = 1, 3, 30
PATCH = np.dtype(
    [
        ("found", "i2"),
        ("cost", "i2"),
        ("level", "i2"),  # the layer of its ground; without any, that of `source`
        ("top", "i2"),  # the highest voxel that is not above reach; -1 if there is none
        ("source", "i2", 2),  # the last patch of seen ground on the way here
        ("blind", "?"),  # none was seen, so `source` is at the feet
        ("gap", "f4"),  # patches from `source`
    ],
    align=True,
)
_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_RING = 32  # queues, more than the highest cost of a move


@kernel
def occupancy(columns: np.ndarray, feet: np.ndarray) -> np.ndarray:
    """[SIDE, SIDE] booleans. `feet` is in cells."""
    joined = columns[::2, ::2] | columns[1::2, ::2] | columns[::2, 1::2] | columns[1::2, 1::2]
    patches, occupied = (
        _flood(joined, int(feet[0]) // 2, int(feet[1]) // 2, int(feet[2])),
        np.zeros((SIDE, SIDE), np.bool_),
    )
    for x in range(PATCHES):
        for y in range(PATCHES):
            patch = patches[x, y]
            if patch.found == BLOCKED:
                body = layers(patch.level + STEP + 1, patch.level + STEP + HEAD)
                for part in range(4):
                    cell = 2 * x + part // 2, 2 * y + part % 2
                    occupied[cell] |= columns[cell] & body != 0
            elif patch.top >= 0 and patch.found == UNSEEN and not _is_crack(patches, x, y):
                _mark_brink(occupied, patch, patch.top, patch.gap, x, y)
            for dx, dy in _WAYS:
                if _inside(x + dx, y + dy) and patches[x + dx, y + dy].level < patch.level - STEP:
                    lower = patches[x + dx, y + dy]
                    if BLOCKED not in (patch.found, lower.found):
                        _mark_brink(occupied, patch, lower.level, patch.gap + lower.gap + 1, x, y)
    return occupied


@helper
def _inside(x: int, y: int) -> bool:
    return 0 <= x < PATCHES and 0 <= y < PATCHES


@helper
def _deepest(level: int, gap: float, blind: bool) -> float:
    """The lowest that walkable ground can lie, `gap` patches from ground at `level`."""
    return level - STEP - (gap - 1) * (BLIND_FALL if blind else HIDDEN_FALL)


@helper
def _mark_brink(occupied: np.ndarray, upper: Any, lower_level: int, gap: float, x: int, y: int) -> None:
    """If no stairs could hide between `upper` and a lower level, block the last ground that was seen."""
    if lower_level < _deepest(upper.level, gap, upper.blind):
        x, y = (x, y) if upper.blind else (np.int64(upper.source[0]), np.int64(upper.source[1]))
        for part in range(4):
            occupied[2 * x + part // 2, 2 * y + part % 2] = True


@helper
def _is_crack(patches: np.ndarray, x: int, y: int) -> bool:
    """Something lower shows here, but there is ground close by on two opposite sides."""
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        sides = 0
        for reach in (-2, -1, 1, 2):
            if _inside(x + reach * dx, y + reach * dy):
                other = patches[x + reach * dx, y + reach * dy]
                if other.found == GROUND and abs(other.level - patches[x, y].level) <= STEP:
                    sides |= 1 if reach < 0 else 2
        if sides == 3:
            return True
    return False


@helper
def _is_flat(columns: np.ndarray, x: int, y: int, level: int) -> bool:
    """Unlike a stray return or a bar, a tread has company at its own height."""
    company = 0
    for row in range(max(x - 1, 0), min(x + 2, PATCHES)):
        for column in range(max(y - 1, 0), min(y + 2, PATCHES)):
            company += abs(top_layer(columns[row, column] & layers(0, level + HEAD)) - level) <= 1
    return company >= 5


@helper
def _enter(patch: Any, origin: Any, columns: np.ndarray, x: int, y: int) -> bool:
    """Record in `patch` what a step from `origin` finds, unless it was reached more cheaply."""
    if patch.cost <= origin.cost + GROUND:
        return False
    # The height of the feet is rough, as if they stood a little away.
    gap = math.sqrt((x - origin.source[0]) ** 2 + (y - origin.source[1]) ** 2) + 2 * origin.blind
    column, reach = columns[x, y], origin.level + STEP
    top = top_layer(column & layers(0, reach + BLIND_RISE))
    if top > reach and origin.blind and BLIND_FALL * gap > top - origin.level and _is_flat(columns, x, y, top):
        reach = top
    top = top_layer(column & layers(0, reach))
    found = GROUND if top >= max(_deepest(origin.level, gap, origin.blind), 0) else UNSEEN
    level = top if found == GROUND else origin.level
    overhead, tall_face = layers(reach + 1, level + HEAD), layers(origin.level + 1, top - STEP - 1)
    if column & (overhead | tall_face):
        found, level = BLOCKED, origin.level
    if patch.cost <= origin.cost + found:
        return False
    patch.found, patch.cost, patch.level, patch.top = found, origin.cost + found, level, top
    if found == GROUND:
        patch.source[0], patch.source[1], patch.blind, patch.gap = x, y, False, 0.0
    else:
        patch.source[0], patch.source[1], patch.blind, patch.gap = origin.source[0], origin.source[1], origin.blind, gap
    return True


@kernel
def _flood(columns: np.ndarray, x: int, y: int, level: int) -> np.ndarray:
    """Dijkstra's search from the feet, with a linked list of patches for each cost."""
    patches, feet = np.zeros((PATCHES, PATCHES), PATCH), np.zeros(1, PATCH)[0]
    for row in patches:
        for patch in row:
            patch.cost = 2**14
    feet.level, feet.source[0], feet.source[1], feet.blind = level, x, y, True
    _enter(patches[x, y], feet, columns, x, y)
    heads, entries = np.full(_RING, -1), np.empty((4 * patches.size, 3), np.int32)  # x, y and the next entry
    cost, taken, added = np.int64(patches[x, y].cost), 0, 1
    heads[cost % _RING], entries[0] = 0, (x, y, -1)
    while taken < added:
        while heads[cost % _RING] < 0:
            cost += 1
        entry = heads[cost % _RING]
        x, y, heads[cost % _RING], taken = entries[entry, 0], entries[entry, 1], entries[entry, 2], taken + 1
        if patches[x, y].cost != cost:
            continue  # a cheaper way came later
        for dx, dy in _WAYS:
            to = x + dx, y + dy
            if _inside(*to) and _enter(patches[to], patches[x, y], columns, *to):
                queue = patches[to].cost % _RING
                entries[added, 0], entries[added, 1], entries[added, 2] = to[0], to[1], heads[queue]
                heads[queue], added = added, added + 1
    return patches
