"""The ground, followed outwards from the feet a step at a time.

So stairs and ramps are ground, and other storeys are never met. Patches are 2 × 2 cells, for sparse scans.
"""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.safety.voxels import HEAD, SIDE, STEP, layers, top_layer

PATCHES = SIDE // 2
STEEPEST = 1.7  # layers for each patch: stairs of 0.2 × 0.24 m
# Layers that the ground may fall for each unseen patch: after level ground, and where stairs are likely.
HIDDEN_FALL, STAIR_FALL = 1.0, 1.5
TREAD = 4  # patches after a step down, or from the feet, within which they are likely
# A robot that starts on stairs has not seen the treads around its feet.
BLIND_RISE, BLIND_GAP = 5, 10  # layers above a step, and patches, within which a tread may be the first ground seen
# What the flood finds in a patch. Each is also the cost of entering it, so seen ground is followed first.
GROUND, UNSEEN, BLOCKED = 1, 3, 30
PATCH = np.dtype(
    [
        ("found", "i2"),
        ("cost", "i2"),
        ("level", "i2"),  # the layer of its ground; without any, that of `source`
        ("level_for", "i2"),  # patches of seen ground since the last step down
        ("top", "i2"),  # the highest voxel that is not above reach; -1 if there is none
        ("source", "i2", 2),  # the last patch of seen ground on the way here
        ("blind", "?"),  # none was seen, so `source` is at the feet
        ("foot", "f4"),  # `level`, following late after a step, so that steps cannot come faster than on stairs
        ("gap", "f4"),  # patches from `source`
    ],
    align=True,
)
WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_RING = 32  # queues, more than the highest cost of a move


@helper
def inside(x: int, y: int) -> bool:
    return 0 <= x < PATCHES and 0 <= y < PATCHES


@helper
def deepest(patch: Any, gap: float) -> float:
    """The lowest that walkable ground can lie, `gap` patches from a patch's source."""
    return patch.level - STEP - (gap - 1) * (STAIR_FALL if patch.level_for <= TREAD else HIDDEN_FALL)


@helper
def _company(columns: np.ndarray, x: int, y: int, level: int) -> int:
    """How many of 3 × 3 patches end at this level: most on a tread, three on its edge, and fewer on clutter."""
    company = 0
    for row in range(max(x - 1, 0), min(x + 2, PATCHES)):
        for column in range(max(y - 1, 0), min(y + 2, PATCHES)):
            company += abs(top_layer(columns[row, column] & layers(0, level + HEAD)) - level) <= 1
    return company


@helper
def _enter(patch: Any, origin: Any, columns: np.ndarray, x: int, y: int) -> bool:
    """Record in `patch` what a step from `origin` finds, unless it was reached more cheaply."""
    if patch.cost <= origin.cost + GROUND:
        return False
    # The height of the feet is rough, as if they stood a little away.
    gap = math.sqrt((x - origin.source[0]) ** 2 + (y - origin.source[1]) ** 2) + 2 * origin.blind
    column, foot = columns[x, y], min(origin.foot + STEEPEST, origin.level)
    top = top_layer(column & layers(0, origin.level + STEP + BLIND_RISE))
    if origin.blind and STEP < top - origin.level < STAIR_FALL * gap <= STAIR_FALL * BLIND_GAP:
        foot = top if _company(columns, x, y, top) >= 5 else foot
    reach = int(foot) + STEP
    top = top_layer(column & layers(0, reach))
    found = GROUND if top >= max(deepest(origin, gap), 0) else UNSEEN
    if top > origin.level + 1 and _company(columns, x, y, top) < 3:
        found = UNSEEN
    level = top if found == GROUND else origin.level
    overhead, tall_face = layers(reach + 1, level + HEAD), layers(origin.level + 1, top - STEP - 1)
    if column & (overhead | tall_face):
        found, level = BLOCKED, origin.level
    if patch.cost <= origin.cost + found:
        return False
    patch.found, patch.cost, patch.level, patch.top = found, origin.cost + found, level, top
    patch.foot = min(foot, level)
    patch.level_for = 0 if level < origin.level - 1 else origin.level_for + (found == GROUND)
    if found == GROUND:
        patch.source[0], patch.source[1], patch.blind, patch.gap = x, y, False, 0.0
    else:
        patch.source[0], patch.source[1], patch.blind, patch.gap = origin.source[0], origin.source[1], origin.blind, gap
    return True


@kernel
def follow_ground(cells: np.ndarray, feet_at: np.ndarray) -> np.ndarray:
    """A PATCH for each 2 × 2 columns of `cells`, by Dijkstra's search with a linked list for each cost."""
    columns = cells[::2, ::2] | cells[1::2, ::2] | cells[::2, 1::2] | cells[1::2, 1::2]
    x, y, level = int(feet_at[0]) // 2, int(feet_at[1]) // 2, int(feet_at[2])
    patches, feet = np.zeros((PATCHES, PATCHES), PATCH), np.zeros(1, PATCH)[0]
    for row in patches:
        for patch in row:
            patch.cost = 2**14
    feet.level, feet.foot, feet.source[0], feet.source[1], feet.blind = level, level, x, y, True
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
        for dx, dy in WAYS:
            to = x + dx, y + dy
            if inside(*to) and _enter(patches[to], patches[x, y], columns, *to):
                queue = patches[to].cost % _RING
                entries[added, 0], entries[added, 1], entries[added, 2] = to[0], to[1], heads[queue]
                heads[queue], added = added, added + 1
    return patches
