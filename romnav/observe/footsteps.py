"""The next three footholds: cheap to stand on, to swing to and to walk on from, and within reach of balance."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import turn
from romnav.core.jit import helper
from romnav.observe.gait import STEP_SECONDS, STEP_TICKS, swing_progress, swing_side
from romnav.observe.steppability import CERTAIN, HURDLES, ONWARD, RISK, STEP_WIDTH, climb_cost, stride_cost, width_cost
from romnav.observe.survey import BEHIND, CELL, HEIGHT, RIGHT, blended, nearest

LIFTED, STANDING, TARGET, NEXT, LAST = range(5)  # the feet alternate
PLAN = np.dtype(
    [
        ("steps", "f8", (5, 3)),  # in the survey's frame
        ("wanted", "f8", 3),  # what the command asks of one step: m ahead, m left, and rad
        ("catch", "f8", 2),  # where the foot would land if only balance counted
        ("leeway", "f8", 2),  # m from there that the standing ankle can make up for
        ("impatience", "f8"),  # cost that a metre of progress takes off. It grows while the feet mark time.
    ]
)
PENDULUM = 3.7  # 1/s: the square root of gravity over the height of the centre of mass
_GROWTH = math.exp(PENDULUM * STEP_SECONDS)
_PIVOT = (-0.03, 0.075)  # m ahead and inward of a sole: where a pendulum fits the pelvis of a walking G1 best
_ANKLE_REACH, _SLACK = (0.08, 0.025), (0.1, 0.05)  # m, along the foot and across it
_HANGING_BACK = 0.2  # m more of leeway behind. With none, a policy learns to lean back until the plan gives up a gap.
_TOPPLING = 0.15  # m. A robot whose catch is this far behind its standing foot has little leeway, and must step back.
_FICKLE, _FREE = 0.12, 1e3  # m by which a foothold moves at unit cost: one that was foreseen, and any other
_WALKING = 0.06  # m of commanded stride, below which the way onward matters less and less
_ARRIVAL = 0.9  # of the swing, by which the sole is above its target, so that it comes straight down
_FOOT = (0.24, 0.1)  # m: a sole's length and width, with a margin
_COMMITTED = 0.7  # of the swing, after which the target stays


@helper
def capture_point(stance: Any, axis: int) -> float:
    return stance.pelvis[axis] + stance.velocity[axis] / PENDULUM


@helper
def _pivot_offset(gait: Any, step: int, axis: int) -> float:
    return _PIVOT[axis] * (2 * ((swing_side(gait) + step) % 2) - 1 if axis else 1)


@helper
def _pivot(plan: Any, gait: Any, step: int, axis: int) -> float:
    return plan.steps[step, axis] + _pivot_offset(gait, step, axis)


@helper
def _capture_at_touchdown(plan: Any, gait: Any, axis: int) -> float:
    """Where the capture point must be, for an inverted pendulum to walk the plan."""
    target, following = _pivot(plan, gait, TARGET, axis), _pivot(plan, gait, NEXT, axis)
    first, second = following - target, _pivot(plan, gait, LAST, axis) - following
    return target + (first + (second + first / _GROWTH) / _GROWTH) / _GROWTH


@helper
def growth_to_touchdown(gait: Any) -> float:
    return _GROWTH ** (1 - gait.tick % STEP_TICKS / STEP_TICKS)


@helper
def off_balance(plan: Any, stance: Any, gait: Any, axis: int) -> float:
    """From the capture point that leads into the plan, to the robot's."""
    standing = _pivot(plan, gait, STANDING, axis)
    wanted = standing + (_capture_at_touchdown(plan, gait, axis) - standing) / growth_to_touchdown(gait)
    return capture_point(stance, axis) - wanted


@helper
def off_path(plan: Any, stance: Any, gait: Any, axis: int) -> float:
    """From a smooth path to the target, to the swinging sole."""
    progress, lifted = min(swing_progress(gait) / _ARRIVAL, 1.0), plan.steps[LIFTED, axis]
    along = lifted + progress * progress * (3 - 2 * progress) * (plan.steps[TARGET, axis] - lifted)
    return stance.sole[swing_side(gait), axis] - along


@helper
def pace(plan: Any, axis: int) -> float:
    """The velocity that the plan asks of the pelvis."""
    steps = plan.steps[:, axis]
    return (steps[TARGET] - steps[LIFTED] + steps[NEXT] - steps[STANDING]) / (4 * STEP_SECONDS)


@helper
def _foresee_balance(plan: Any, stance: Any, gait: Any) -> None:
    growth, sway = growth_to_touchdown(gait), (2 * swing_side(gait) - 1) * (STEP_WIDTH - 2 * _PIVOT[1])
    lead = plan.wanted[0] / (_GROWTH - 1), plan.wanted[1] / (_GROWTH - 1) + sway / (_GROWTH + 1)
    for axis in range(2):
        standing = _pivot(plan, gait, STANDING, axis)
        capture = standing + (capture_point(stance, axis) - standing) * growth
        plan.catch[axis] = capture - lead[axis] - _pivot_offset(gait, TARGET, axis)
        plan.leeway[axis] = _ANKLE_REACH[axis] * (growth - 1) + _SLACK[axis]


@helper
def _imbalance(plan: Any, x: float, y: float) -> float:
    going_on = min(max((plan.catch[0] - plan.steps[STANDING, 0]) / _TOPPLING + 1, 0.0), 1.0)
    overstep = going_on * _HANGING_BACK + (1 + going_on) / 2 * plan.leeway[0]
    along = max(plan.catch[0] - x - plan.leeway[0], x - plan.catch[0] - overstep, 0.0)
    across = max(abs(y - plan.catch[1]) - plan.leeway[1], 0.0)
    return (along / 0.06) ** 2 + (across / 0.025) ** 2


@helper
def _hurdles_between(costs: np.ndarray, start: float, end: float, lane: float) -> float:
    return abs(blended(costs[HURDLES], end, lane) - blended(costs[HURDLES], start, lane))


@helper
def _swing_cost(costs: np.ndarray, lifted: np.ndarray, standing: np.ndarray, x: float, y: float) -> float:
    """As the onward costs count it, for both feet's lanes; and what a change of lane adds before the standing foot."""
    kept = _hurdles_between(costs, lifted[0], standing[0], lifted[1])
    changed = _hurdles_between(costs, lifted[0], standing[0], (y + lifted[1]) / 2)
    ahead = _hurdles_between(costs, standing[0], x, y) + _hurdles_between(costs, standing[0], x, standing[1])
    return ahead + max(changed - kept, 0.0)


@helper
def _shape_cost(plan: Any, leftward: int, ahead: float, apart: float, rise: float) -> float:
    width = width_cost(apart, STEP_WIDTH + leftward * plan.wanted[1])
    on_the_other_foot = apart < _FOOT[1] and abs(ahead) < _FOOT[0]
    return stride_cost(ahead, plan.wanted[0]) + width + climb_cost(rise, width) + CERTAIN * on_the_other_foot


@helper
def _choose(plan: Any, step: int, foot: int, survey: np.ndarray, costs: np.ndarray, freedom: float) -> None:
    """On a coarse lattice, and then on a fine one. `freedom` is how many metres the old choice moves at unit cost."""
    leftward, standing, lifted, old = 1 - 2 * foot, plan.steps[step - 1], plan.steps[step - 2], plan.steps[step]
    cos, sin = turn(1.0, 0.0, plan.wanted[2] * (step - STANDING))
    foresight = min(max(plan.wanted[0] / _WALKING, 0.0), 1.0)
    least, chosen = 1e9, (0.0, 0.0, 0.0)
    # Going straight, the coarse lattice lies on the cells, whose costs are then exactly those that were foreseen.
    best = 0.2 - (standing[0] + BEHIND) % CELL, 0.28 - (leftward * (standing[1] + RIGHT)) % CELL
    if step == TARGET:  # after a push from the front, it reaches as far back as balance asks
        best = best[0] + CELL * min(math.floor((plan.catch[0] - standing[0]) / CELL) + 4, 0), best[1]
    lanes = 10 if step == TARGET else 4  # only a target may cross over
    for pitch, rows, columns in ((CELL, 10, lanes), (0.012, 2, 2)):
        middle = best
        for row in range(-rows, rows + 1):
            for column in range(-columns, columns + 1):
                ahead, apart = middle[0] + row * pitch, middle[1] + column * pitch
                x = standing[0] + cos * ahead - sin * apart * leftward
                y = standing[1] + sin * ahead + cos * apart * leftward
                z = nearest(survey[HEIGHT], x, y)
                cost = _shape_cost(plan, leftward, ahead, apart, z - standing[2]) + blended(costs[RISK], x, y)
                cost += min(((x - old[0]) ** 2 + (y - old[1]) ** 2) / freedom**2, 200.0)
                cost += _imbalance(plan, x, y) if step == TARGET else 0.0
                cost += foresight * plan.impatience * (0.6 - ahead)
                if cost < least:  # the rest is dearer to work out
                    cost += _swing_cost(costs, lifted, standing, x, y)
                    cost += foresight * _onward(survey, costs[ONWARD + foot], x, y, z)
                if cost < least:
                    least, chosen, best = cost, (x, y, z), (ahead, apart)
    old[0], old[1], old[2] = chosen


@helper
def _onward(survey: np.ndarray, onward: np.ndarray, x: float, y: float, z: float) -> float:
    """Not blended across an edge, where the other side's cost says nothing of this one's."""
    return blended(onward, x, y) if abs(blended(survey[HEIGHT], x, y) - z) < 0.02 else nearest(onward, x, y)


@helper
def _choose_all(plan: Any, gait: Any, survey: np.ndarray, costs: np.ndarray, freedom: float) -> None:
    for step in range(TARGET, LAST + 1):
        _choose(plan, step, (swing_side(gait) + step) % 2, survey, costs, freedom if step == TARGET else _FREE)


@helper
def plan_steps(plan: Any, stance: Any, gait: Any, survey: np.ndarray, costs: np.ndarray) -> None:
    """At lift-off. A robot that stands keeps its feet where they are."""
    steps = plan.steps
    foreseen = steps[NEXT, 0] - steps[TARGET, 0], steps[NEXT, 1] - steps[TARGET, 1]
    stalled = foreseen[1] != 0 and plan.wanted[0] > _WALKING and abs(steps[TARGET, 0] - steps[LIFTED, 0]) < 0.1
    plan.impatience = min(plan.impatience + 5, 40.0) if stalled else max(plan.impatience - 15, 0.0)
    for step in range(LAST + 1):
        x, y, z = stance.sole[(swing_side(gait) + step) % 2]
        ground = nearest(survey[HEIGHT], x, y)
        plan.steps[step, 0], plan.steps[step, 1], plan.steps[step, 2] = x, y, ground if abs(ground - z) < 0.1 else z
    if gait.stepping:
        _foresee_balance(plan, stance, gait)
        steps[TARGET, 0], steps[TARGET, 1] = steps[STANDING, 0] + foreseen[0], steps[STANDING, 1] + foreseen[1]
        prepared = foreseen[1] != 0 and abs(foreseen[0] - plan.wanted[0]) > 0.08  # for an unusual step
        _choose_all(plan, gait, survey, costs, _FICKLE if prepared else _FREE)


@helper
def keep_balance(plan: Any, stance: Any, gait: Any, survey: np.ndarray, costs: np.ndarray) -> None:
    """In mid-swing: plan again if a push has put the target out of reach."""
    progress = swing_progress(gait)
    if 0 < progress < _COMMITTED:
        for axis in range(2):
            plan.steps[STANDING, axis] = stance.sole[1 - swing_side(gait), axis]
        _foresee_balance(plan, stance, gait)
        if _imbalance(plan, plan.steps[TARGET, 0], plan.steps[TARGET, 1]) > 1.5:
            _choose_all(plan, gait, survey, costs, 0.1 * (1 - progress))
