"""What a policy with a survey sees: the walker's observation, its footholds, and points of both maps.

Like the walker's, it is mirrored for the right leg's step, and turned with the pelvis.
"""

import math
from typing import Any

import numpy as np

from romnav.core.frames import turn
from romnav.core.jit import helper
from romnav.observe.foothold import OPEN
from romnav.observe.footsteps import LAST, LIFTED, STANDING, TARGET, off_balance, off_path, pace
from romnav.observe.gait import AHEAD, ALONG_FOOT, ASIDE, swing_side
from romnav.observe.steppability import RISK
from romnav.observe.survey import HAZARD, HEIGHT, SOLE_MIDDLE, blended, nearest
from romnav.robot import g1

# The points of both maps, in patches of three by three. Each patch is one token.
PATCH_X, PATCH_Y = (part.ravel() for part in np.meshgrid(0.24 * np.arange(4) - 0.1, 0.24 * np.arange(-1, 2)))
POINT_X, POINT_Y = (part.ravel() for part in np.meshgrid(*2 * [0.08 * np.arange(-1, 2)]))
MAP_SHAPE = len(PATCH_X), len(POINT_X)
FOOTING = np.dtype(  # scaled to about 1
    [
        ("off_path", "f4", 2),
        ("steps", "f4", (4, 3)),  # from the swinging sole to its target, and then from each foothold to the next
        ("off_balance", "f4", 2),
        ("velocity", "f4", (2, 3)),  # of the pelvis and the swinging sole, by leg odometry
        ("sole_yaw", "f4", 2),
        ("risk", "f4", (2, 5)),  # at and around the target, and the place that the sole is heading for
        ("hurdle", "f4", 3),  # above the sole, over each third of its way to the target
        ("command", "f4", 3),
        ("cadence", "f4"),
    ]
)
_PROBES = np.array([(0, 0), (0.06, 0), (-0.06, 0), (0, 0.05), (0, -0.05)])
_GAP = 0.25  # m below the planned footholds
_CADENCE = 0.1  # relative change of the clock's rate for each unit of action


@helper
def clock_rate(plan: Any, action: float) -> float:
    """A long swing is given more time, and the policy may hurry or delay any.

    A step that cannot reach as far aside as balance asks is hurried, so that the other foot can step out sooner.
    """
    travel = math.hypot(plan.steps[TARGET, 0] - plan.steps[LIFTED, 0], plan.steps[TARGET, 1] - plan.steps[LIFTED, 1])
    haste = min(1 + 5 * max(abs(plan.catch[1] - plan.steps[TARGET, 1]) - 0.08, 0.0), 1.8)
    return haste * min(max(math.exp(_CADENCE * action), 0.6), 2.0) / (1 + 0.6 * max(travel - 0.7, 0.0))


@helper
def _bridged(heights: np.ndarray, plan: Any, x: float, y: float) -> float:
    """The ground's height, with gaps filled to the level of the nearest footholds."""
    level = plan.steps[LIFTED, 2]
    for step in range(STANDING, len(plan.steps)):
        if 2 * x > plan.steps[step, 0] + plan.steps[step - 1, 0]:
            level = plan.steps[step, 2]
    height = blended(heights, x, y)
    lowest = min(nearest(heights, x - 0.02, y - 0.02), nearest(heights, x + 0.02, y + 0.02), height)
    return level if lowest < level - _GAP - 0.3 * max(x - plan.steps[-1, 0], 0.0) else height


@helper
def _under_sole(heights: np.ndarray, plan: Any, x: float, y: float) -> float:
    return max(_bridged(heights, plan, x, y - 0.035), _bridged(heights, plan, x, y + 0.035))


@helper
def sample_ground(ground: Any, heights: np.ndarray, plan: Any, stance: Any, base: float) -> None:
    """Fill the walker's GROUND record. `base` is the height of the survey's anchor."""
    cos, sin = turn(1.0, 0.0, stance.yaw)
    for row in range(len(ASIDE)):
        for point in range(len(AHEAD)):
            x, y = cos * AHEAD[point] - sin * ASIDE[row], sin * AHEAD[point] + cos * ASIDE[row]
            ground.around[row, point] = base + _bridged(heights, plan, stance.pelvis[0] + x, stance.pelvis[1] + y)
    for foot in range(2):
        cos, sin = turn(1.0, 0.0, stance.sole_yaw[foot])
        for point in range(len(ALONG_FOOT)):
            ahead, sole = ALONG_FOOT[point] - SOLE_MIDDLE, stance.sole[foot]
            ground.under_foot[foot, point] = base + _under_sole(
                heights, plan, sole[0] + cos * ahead, sole[1] + sin * ahead
            )


@helper
def steer(paced: np.ndarray, gait: Any, plan: Any, stance: Any, command: np.ndarray) -> None:
    """Put the plan in the walker's terms: the command that would walk it, and its foothold."""
    paced[0], paced[1] = turn(pace(plan, 0), pace(plan, 1), -stance.yaw)
    paced[2], foothold = command[2], gait.foothold
    foothold.stride = plan.steps[TARGET, 0] - plan.steps[STANDING, 0]
    foothold.rise = plan.steps[TARGET, 2] - plan.steps[STANDING, 2]
    foothold.near, foothold.far, foothold.miss = -OPEN, OPEN, 0.0


@helper
def _put(into: np.ndarray, vector: Any, frame: tuple[float, float, int], scale: float) -> None:
    cos, sin, flip = frame
    into[0], into[1] = scale * (cos * vector[0] + sin * vector[1]), scale * flip * (cos * vector[1] - sin * vector[0])
    for axis in range(len(into)):
        into[axis] = min(max(into[axis] if axis < 2 else scale * vector[len(vector) - 1], -4.0), 4.0)


@helper
def observe_footing(
    seen: Any, stance: Any, gait: Any, plan: Any, survey: np.ndarray, costs: np.ndarray, command: np.ndarray
) -> None:
    """Fill a FOOTING record, all but its cadence."""
    side, target = swing_side(gait), plan.steps[TARGET]
    flip, sole = 1 - 2 * side, stance.sole[side]
    frame = math.cos(stance.yaw), math.sin(stance.yaw), flip
    miss = off_path(plan, stance, gait, 0), off_path(plan, stance, gait, 1)
    _put(seen.off_path, miss, frame, 20.0)
    _put(seen.off_balance, (off_balance(plan, stance, gait, 0), off_balance(plan, stance, gait, 1)), frame, 20.0)
    _put(seen.steps[0], (target[0] - sole[0], target[1] - sole[1], target[2] - sole[2]), frame, 6.0)
    for step in range(TARGET, LAST + 1):
        to, of = plan.steps[step], plan.steps[step - 1]
        _put(seen.steps[step - 1], (to[0] - of[0], to[1] - of[1], to[2] - of[2]), frame, 8.0)
        seen.steps[step - 1, 1] -= 1.7 * (1 - 2 * (step % 2))  # the usual width
        seen.steps[step - 1, 0] -= 1.6
    _put(seen.velocity[0], stance.velocity, frame, 3.0)
    _put(seen.velocity[1], stance.sole_velocity[side], frame, 1.5)
    for foot in range(2):
        seen.sole_yaw[foot] = 5 * flip * (stance.sole_yaw[foot ^ side] - stance.yaw)
        for probe in range(len(_PROBES)):
            x, y = target[0] + foot * miss[0] + _PROBES[probe, 0], target[1] + foot * miss[1] + flip * _PROBES[probe, 1]
            seen.risk[foot, probe] = math.sqrt(blended(costs[RISK], x, y)) / 5
    for third in range(3):
        highest = -1.0
        for point in range(4):
            share = (4 * third + point + 1) / 12
            x, y = sole[0] + share * (target[0] + 0.1 - sole[0]), sole[1] + share * (target[1] - sole[1])
            highest = max(highest, nearest(survey[HEIGHT], x, y - 0.05), nearest(survey[HEIGHT], x, y + 0.05))
        seen.hurdle[third] = 10 * min(max(highest - sole[2], -0.2), 0.35)
    seen.command[0], seen.command[1], seen.command[2] = command[0], 2 * flip * command[1], flip * command[2]


@helper
def observe_maps(elevation: np.ndarray, semantics: np.ndarray, stance: Any, gait: Any, survey: np.ndarray) -> None:
    """Fill two arrays of MAP_SHAPE."""
    cos, sin = turn(1.0, 0.0, stance.yaw)
    flip, level = 1 - 2 * swing_side(gait), stance.pelvis[2] - g1.PELVIS_HEIGHT
    for patch in range(MAP_SHAPE[0]):
        for point in range(MAP_SHAPE[1]):
            ahead, aside = PATCH_X[patch] + POINT_X[point], flip * (PATCH_Y[patch] + POINT_Y[point])
            x, y = stance.pelvis[0] + cos * ahead - sin * aside, stance.pelvis[1] + sin * ahead + cos * aside
            elevation[patch, point] = 4 * min(max(nearest(survey[HEIGHT], x, y) - level, -0.4), 0.5)
            semantics[patch, point] = nearest(survey[HAZARD], x, y)
