"""What a teacher earns beyond the walker's terms. Each is a rate; `FootRewards` holds the weights."""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper
from romnav.observe.footsteps import TARGET, off_balance, off_path
from romnav.observe.gait import STEP_TICKS, swing_progress, swing_side
from romnav.observe.steppability import CERTAIN, RISK
from romnav.observe.survey import blended
from romnav.semantic.settings import FootRewards

FOOT_TERMS = np.dtype([(name, "f4") for name in FootRewards.model_fields])
MARGIN, FULL_CLEARANCE, DESCENT_ZONE = 0.03, 0.02, 0.2  # m: the paper's ε, δ and D
SPEED_GATE, DESCENT_SPEED, MOVING = 4.0, 1.0, 0.1  # its k in s/m, its v_s in m/s, and the least command
TOLERANCES = (0.05, 0.04, 0.1, 0.06, 0.04)  # m
LANDING_TICKS = 3  # at the end of a step


@helper
def clearance(gap: float, velocity: np.ndarray) -> float:
    """tanh(k‖v_xy‖) · clip(d/δ, 0, 1) for a sole that is `gap` above a hazard, with d = gap − ε."""
    return math.tanh(SPEED_GATE * math.hypot(velocity[0], velocity[1])) * min(
        max((gap - MARGIN) / FULL_CLEARANCE, 0), 1
    )


@helper
def early_descent(gap: float, velocity: np.ndarray) -> float:
    """[d > 0] · clip(1 − d/D, 0, 1) · tanh(max(−v_z, 0)/v_s)"""
    closeness = min(max(1 - (gap - MARGIN) / DESCENT_ZONE, 0), 1)
    return (gap > MARGIN) * closeness * math.tanh(max(-velocity[2], 0.0) / DESCENT_SPEED)


@helper
def score_hazard(terms: Any, gap: float, robot: Any, gait: Any, command: np.ndarray) -> None:
    """The paper's two terms, as means over the feet; and one for a sole that is too low for either.

    `gap` is the swinging sole's, and over 1 away from hazards."""
    gate = gap < 1 and swing_progress(gait) < 1 and math.hypot(command[0], command[1]) > MOVING
    velocity = robot.sole_velocity_w[swing_side(gait)]
    terms.skimming = gate * min(max(1 - gap / (2 * MARGIN), 0.0), 1.0)
    terms.clearance, terms.early_descent = gate * clearance(gap, velocity) / 2, gate * early_descent(gap, velocity) / 2


@helper
def measure_errors(errors: np.ndarray, stance: Any, gait: Any, plan: Any) -> None:
    """The sole's and the balance's, ahead and aside, and the sole's height. In TOLERANCES; mirrored as actions are."""
    for axis in range(2):
        sign = 1 - 2 * swing_side(gait) * axis
        errors[axis] = sign * off_path(plan, stance, gait, axis) / TOLERANCES[axis]
        errors[2 + axis] = sign * off_balance(plan, stance, gait, axis) / TOLERANCES[2 + axis]
    errors[4] = (stance.sole[swing_side(gait), 2] - plan.steps[TARGET, 2]) / TOLERANCES[4]


@helper
def _headway(stance: Any, command: np.ndarray) -> float:
    """Highest at the commanded speed. Hanging back costs more than hurrying."""
    share = stance.velocity[0] / command[0]
    return min(share, 1 - 0.4 * (share - 1))


@helper
def score_footing(terms: Any, stance: Any, gait: Any, mind: Any, costs: np.ndarray, command: np.ndarray) -> None:
    """`gait` is as it was last observed, since the plan is that step's."""
    plan, side, phase = mind.plan, swing_side(gait), gait.tick % STEP_TICKS
    target, sole = plan.steps[TARGET], stance.sole[side]
    landing = gait.stepping and phase >= STEP_TICKS - LANDING_TICKS
    astray = math.hypot(off_path(plan, stance, gait, 0) / 1.5, off_path(plan, stance, gait, 1))
    miss = math.hypot(sole[0] - target[0], sole[1] - target[1])
    terms.progress = (
        1 - min(abs(stance.velocity[0] - command[0]), 1.0) if command[0] < 0.3 else _headway(stance, command)
    )
    terms.off_path = gait.stepping * min(astray, 0.3) * phase / STEP_TICKS
    terms.missed_target = landing * (1 - math.exp(-miss / 0.05))
    added = blended(costs[RISK], sole[0], sole[1]) - blended(costs[RISK], target[0], target[1])
    terms.risk = landing * max(added, 0.0) / CERTAIN
    unbalanced = math.hypot(off_balance(plan, stance, gait, 0) / 2, off_balance(plan, stance, gait, 1))
    terms.off_balance = gait.stepping * min(unbalanced, 0.2)
    terms.foot_yaw = abs(stance.sole_yaw[side] - stance.yaw) * landing
    terms.cadence = mind.cadence**2
