"""One control period of a robot that plans its footholds, from its believed state and its latest survey."""

from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.observe.footsteps import PLAN, keep_balance, plan_steps
from romnav.observe.gait import (
    STEP_SECONDS,
    STEP_TICKS,
    apply_action,
    observation,
    observe_gait,
    swing_side,
    take_command,
)
from romnav.observe.steppability import appraise
from romnav.observe.survey import ANCHOR, HEIGHT, STANCE, drop_anchor, locate
from romnav.observe.terrain import FOOTING, MAP_SHAPE, clock_rate, observe_footing, observe_maps, sample_ground, steer
from romnav.robot import g1

SEEN = np.dtype(
    [
        ("walker", observation(g1.LEG_JOINTS)),
        ("footing", FOOTING),
        ("elevation", "f4", MAP_SHAPE),
        ("semantics", "f4", MAP_SHAPE),
    ]
)
ACTIONS = g1.LEG_JOINTS + 1  # the last sets the cadence
MIND = np.dtype(
    [
        ("anchor", ANCHOR),  # of the latest survey, by odometry
        ("stance", STANCE),
        ("plan", PLAN),
        ("paced", "f8", 3),  # the command that would walk the plan
        ("cadence", "f8"),
        ("surveyed", "?"),  # since the robot was placed
    ],
    align=True,
)


@helper
def still_foot(gait: Any) -> int:
    """The one that odometry trusts. A foot that has just come down may still be moving."""
    return swing_side(gait) ^ (gait.tick % STEP_TICKS != 0)


@helper
def heed(mind: Any, gait: Any, believed: Any, command: np.ndarray) -> bool:
    """Take a command. True if a new survey is due: a step or a stand begins, or the robot was just placed."""
    was_stepping = gait.stepping
    take_command(gait, command)
    due = not mind.surveyed or (gait.tick % STEP_TICKS == 0 and (gait.stepping or was_stepping))
    if due:
        drop_anchor(mind.anchor, believed, 1 - swing_side(gait))
        mind.surveyed = True
    return due


@kernel
def plan(mind: Any, gait: Any, believed: Any, command: np.ndarray, survey: np.ndarray, costs: np.ndarray) -> None:
    """After a new survey."""
    mind.plan.wanted[0], mind.plan.wanted[1], mind.plan.wanted[2] = (
        command[0] * STEP_SECONDS,
        command[1] * STEP_SECONDS,
        command[2] * STEP_SECONDS,
    )
    locate(mind.stance, believed, mind.anchor)
    appraise(costs, survey, max(mind.plan.wanted[0], 0.05), mind.plan.wanted[1])
    plan_steps(mind.plan, mind.stance, gait, survey, costs)


@helper
def view(
    seen: Any,
    ground: Any,
    mind: Any,
    gait: Any,
    believed: Any,
    command: np.ndarray,
    survey: np.ndarray,
    costs: np.ndarray,
) -> None:
    """Fill a SEEN record, by way of a GROUND one."""
    steps, stance = mind.plan, mind.stance
    locate(stance, believed, mind.anchor)
    keep_balance(steps, stance, gait, survey, costs)
    steer(mind.paced, gait, steps, stance, command)
    sample_ground(ground, survey[HEIGHT], steps, stance, mind.anchor.position[2])
    observe_gait(seen.walker, believed, gait, ground, mind.paced)
    observe_footing(seen.footing, stance, gait, steps, survey, costs, command)
    observe_maps(seen.elevation, seen.semantics, stance, gait, survey)
    seen.footing.cadence = mind.cadence


@helper
def act(targets: np.ndarray, mind: Any, gait: Any, action: np.ndarray) -> float:
    """As `apply_action`, for ACTIONS numbers."""
    mind.cadence = action[-1]
    return apply_action(targets, gait, action[:-1], clock_rate(mind.plan, mind.cadence))
