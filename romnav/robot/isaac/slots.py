"""Which of a scene's shapes each robot can touch in the next control period.

Isaac Lab's worlds are clones, and it tests every pair of colliders in one. So a world holds a few slots for shapes,
which follow the robot, and a step costs the same in any scene.
"""

from typing import Any

import numpy as np

from romnav.core.jit import helper, in_parallel, kernel
from romnav.world.geometry import distance, local_point
from romnav.world.shapes import Kind
from romnav.world.solids import Solids

KINDS = np.repeat([Kind.BOX, Kind.CAPSULE, Kind.CYLINDER], [32, 6, 10])  # of the slots; Newton sorts them so
PELVIS_REACH, SOLE_REACH = 0.8, 0.45  # m: three balls that hold the robot, and all its motion in a period
_FURTHEST = 0.9 + SOLE_REACH  # m from the pelvis, with a straight leg


def fill_slots(solids: Solids, scenes: np.ndarray, robots: np.ndarray) -> np.ndarray:
    """[robots, slots] indices into `solids.shapes`, or -1. Where a kind has too few slots, the nearest shapes win."""
    slots = np.full((len(robots), len(KINDS)), -1)
    in_parallel(_fill, len(robots), slots, solids, scenes, robots)
    return slots


@helper
def _gap(shape: Any, robot: Any) -> float:
    """Negative within reach."""
    to_pelvis = distance(shape, local_point(shape, robot.position_w))
    gap = to_pelvis - PELVIS_REACH
    for foot in range(2 if to_pelvis < _FURTHEST else 0):
        gap = min(gap, distance(shape, local_point(shape, robot.sole_position_w[foot])) - SOLE_REACH)
    return gap


@kernel
def _fill(first: int, last: int, slots: np.ndarray, solids: Solids, scenes: np.ndarray, robots: np.ndarray) -> None:
    for i in range(first, last):
        gaps = np.zeros(len(KINDS))
        for index in range(solids.first_shape[scenes[i]], solids.first_shape[scenes[i] + 1]):
            gap, worst = _gap(solids.shapes[index], robots[i]), -1
            for slot in range(len(KINDS) if gap < 0 else 0):
                if KINDS[slot] == solids.shapes[index].kind and gaps[slot] > (gaps[worst] if worst >= 0 else gap):
                    worst = slot
            if worst >= 0:
                slots[i, worst], gaps[worst] = index, gap
