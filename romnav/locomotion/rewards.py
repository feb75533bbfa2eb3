"""The walker's reward terms. Each is a rate; `WalkerRewards` holds the weights."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import gravity_in, turn, yaw_of
from romnav.core.jit import helper
from romnav.locomotion.training_settings import WalkerRewards
from romnav.observe.foothold import is_hemmed_in
from romnav.observe.gait import AHEAD, STEP_SECONDS, STEP_TICKS, swing_progress, swing_side
from romnav.robot import g1

TERMS = np.dtype([(name, "f4") for name in WalkerRewards.model_fields])
CLEARANCE = 0.08  # m at mid-swing
UNDER_PELVIS = 3  # the sample of AHEAD
STOP_SHORT = 0.35  # m
TOE_REACH = 0.14  # m ahead of the ankle
LANDING_TICKS = 5  # at the end of a step
HEEL, MIDDLE, TOE = 1, 2, 3  # the samples of ALONG_FOOT under the sole
EDGE = 0.065  # m between neighbouring samples


@helper
def velocity_error(robot: Any, gait: Any, ground: Any, command: np.ndarray) -> tuple[float, float]:
    """Wanted minus actual planar velocity, in the heading frame. On stairs the footholds set the pace."""
    forward, left = turn(robot.velocity_w[0], robot.velocity_w[1], -yaw_of(robot.quat))
    wanted, foothold = command[0], gait.foothold
    if gait.stepping and is_hemmed_in(foothold):
        between_feet = (foothold.stride - foothold.lifted_from) / 2  # what the pelvis must travel in this step
        wanted = max(between_feet / STEP_SECONDS, min(foothold.stride / STEP_SECONDS, wanted))
    for point in range(1, len(AHEAD)):
        change = abs(ground.around[1, point] - ground.around[1, point - 1])
        if change > 0.3 and AHEAD[point] > 0:  # a wall or a drop: slow down, and stop short of it
            wanted = min(wanted, 2 * (AHEAD[point] - STOP_SHORT))
    return wanted - forward, command[1] - left


@helper
def ground_to_clear(robot: Any, ground: Any, foot: int, progress: float) -> float:
    """The highest ground under a swinging foot and, until it comes down, just ahead of it."""
    reachable = robot.sole_position_w[1 - foot, 2] + 0.3  # anything higher is a wall
    highest = reachable - 0.6
    for point in range(HEEL, TOE + (4 if progress < 0.5 else 3 if progress < 0.7 else 1)):
        if ground.under_foot[foot, point] < reachable:
            highest = max(highest, ground.under_foot[foot, point])
    return highest


@helper
def swing_clearance(robot: Any, ground: Any, foot: int, progress: float) -> float:
    """Follow a half sine above the highest ground under and just ahead of the foot: sharp below, loose above."""
    highest = ground_to_clear(robot, ground, foot, progress)
    toe = robot.sole_position_w[foot, 2] - max(TOE_REACH * gravity_in(robot.sole_quat[foot])[0], 0.0)
    excess = toe - highest - CLEARANCE * math.sin(math.pi * progress)
    return math.exp(excess / 0.05) if excess < 0 else math.exp(-((excess / 0.1) ** 2))


@helper
def on_edge(ground: Any, foot: int) -> float:
    """Worst with the middle of the sole in the air; less with an end, or with the toe too near a riser to clear it."""
    heights = ground.under_foot[foot]
    bearing = max(heights[HEEL], heights[MIDDLE], heights[TOE]) - EDGE
    if heights[MIDDLE] < bearing:
        return 1.0
    return (
        0.4 * (heights[HEEL] < bearing)
        + 0.25 * (heights[TOE] < bearing)
        + 0.4 * (heights[TOE + 1] - heights[TOE] > EDGE)
    )


@helper
def on_stairs(ground: Any) -> bool:
    for point in range(1, UNDER_PELVIS + 4):
        if EDGE < abs(ground.around[1, point] - ground.around[1, point - 1]) < 0.3:
            return True
    return False


@helper
def stumbling(force_w: np.ndarray, in_swing: bool) -> bool:
    sideways = math.hypot(force_w[0], force_w[1])
    return sideways > 5 and (in_swing or sideways > abs(force_w[2]))


@helper
def tilt(quat: np.ndarray) -> float:
    return 1 - gravity_in(quat)[2] ** 2


@helper
def feet_crossed(robot: Any) -> float:
    left, right = robot.sole_position_w[0], robot.sole_position_w[1]
    apart = turn(left[0] - right[0], left[1] - right[1], -yaw_of(robot.quat))[1]
    return max(0.16 - apart, 0.0) / 0.16


@helper
def upper_body_strain(robot: Any) -> float:
    strain = 0.0
    for joint in range(g1.LEG_JOINTS, len(g1.JOINTS)):
        strain += (robot.joint_angle[joint] - g1.REST[joint]) ** 2
    return strain


@helper
def crouch(robot: Any) -> float:
    soles = (robot.sole_position_w[0, 2] + robot.sole_position_w[1, 2]) / 2
    return max(g1.PELVIS_HEIGHT - 0.12 - (robot.position_w[2] - soles), 0.0)


@helper
def overreach(robot: Any, ground: Any) -> float:
    """How far the pelvis is too high for a leg to reach the ground just ahead. Stairs are then dropped down."""
    below = 0.0
    for point in range(UNDER_PELVIS, UNDER_PELVIS + 3):
        height = robot.position_w[2] - ground.around[1, point]
        below += (height if height < 1.3 else g1.PELVIS_HEIGHT) / 3  # a drop is not to be reached
    return max(below - g1.PELVIS_HEIGHT, 0.0)


@helper
def score(
    terms: Any, robot: Any, gait: Any, ground: Any, command: np.ndarray, yaw_rate: float, action_change: float
) -> None:
    forward_error, left_error = velocity_error(robot, gait, ground, command)
    terms.velocity = math.exp(-(forward_error**2 + left_error**2) / 0.15)
    terms.fine_velocity = math.exp(-(forward_error**2 + left_error**2) / (0.15 if on_stairs(ground) else 0.025))
    terms.yaw_rate = math.exp(-((command[2] - yaw_rate) ** 2) / 0.15)
    terms.velocity_error = math.hypot(forward_error, left_error)  # still slopes where the others are flat
    terms.yaw_rate_error = abs(command[2] - yaw_rate)
    miss, tick = gait.stepping * abs(gait.foothold.miss), (gait.tick - 1) % STEP_TICKS  # as last observed
    terms.off_course = min(miss, 0.3) * tick / STEP_TICKS
    terms.missed_foothold = (tick >= STEP_TICKS - LANDING_TICKS) * (1 - math.exp(-miss / 0.04))
    terms.alive = 1.0
    terms.tilt = tilt(robot.quat)
    terms.sway = robot.spin_b[0] ** 2 + robot.spin_b[1] ** 2
    angle = robot.joint_angle
    terms.hip_twist = angle[1] ** 2 + angle[2] ** 2 + angle[7] ** 2 + angle[8] ** 2
    terms.upper_body = upper_body_strain(robot)
    terms.feet_crossed = feet_crossed(robot)
    terms.overreach = overreach(robot, ground)
    terms.plunge = max(-robot.velocity_w[2] - 0.5, 0.0)
    terms.crouch = crouch(robot)
    terms.action_change = action_change
    terms.foot_tilt = tilt(robot.sole_quat[0]) + tilt(robot.sole_quat[1])

    swing, progress = swing_side(gait), swing_progress(gait)
    terms.swing_clearance = swing_clearance(robot, ground, swing, progress)
    terms.stance_still = terms.stance_grounded = terms.foot_on_edge = terms.stumble = 0.0
    share = 1.0 if progress < 1 else 0.5
    for foot in range(2):
        terms.stumble += stumbling(robot.foot_force_w[foot], foot == swing and 0.25 < progress < 0.8)
        if foot != swing or progress == 1:
            slip = robot.sole_velocity_w[foot]
            terms.stance_still += share * math.exp(-(slip[0] ** 2 + slip[1] ** 2 + slip[2] ** 2) / 0.05)
            terms.stance_grounded += share * (robot.foot_force_w[foot, 2] > 20)
            terms.foot_on_edge += share * on_edge(ground, foot)
