"""What the walker sees, and how its actions become joint targets.

A clock swings the left leg and then the right. For the right leg's step, observations and actions are
mirrored, so the network learns a single step and the gait is symmetric by construction.
"""

import math
from typing import Any

import numpy as np

from romnav.core.frames import gravity_in, turn, yaw_of
from romnav.core.jit import helper
from romnav.observe.foothold import FOOTHOLD, follow_step, plan_step
from romnav.robot import g1

STEP_TICKS = 17  # control periods in one step of 0.34 s
STEP_SECONDS = STEP_TICKS * g1.CONTROL_PERIOD
SWING_SHARE = 0.84  # of a step; both feet are down for the rest
SETTLING_TICKS = 2 * STEP_TICKS
STAND_BELOW = 0.05  # m/s and rad/s: smaller commands mean stand still

# Ground heights are sampled at these offsets (m), turned with the heading of the pelvis or of the foot.
AHEAD = np.linspace(-0.3, 0.7, 11)
ASIDE = np.array([0.2, 0.0, -0.2])
ALONG_FOOT = np.array([-0.12, -0.04, 0.04, 0.12, 0.18, 0.25, 0.33, 0.42])

GAIT = np.dtype(
    [
        ("tick", "f8"),  # of 2 · STEP_TICKS; whole, unless the policy varies its cadence
        ("stepping", "?"),
        ("idle_ticks", "i8"),  # since the last command to move
        ("yaw_rate", "f8"),  # that the hips twist for
        ("action", "f8", len(g1.JOINTS)),  # the last one, not mirrored; zero for joints that are not driven
        ("foothold", FOOTHOLD),
    ],
    align=True,
)
GROUND = np.dtype([("around", "f4", (len(ASIDE), len(AHEAD))), ("under_foot", "f4", (2, len(ALONG_FOOT)))])

_ARM_SIGN = [1, -1, -1, 1, -1, 1, -1]
_MIRROR_SIGN = np.array([1, -1, -1, 1, 1, -1] * 2 + [-1, -1, 1] + _ARM_SIGN * 2)  # rolls and yaws turn the other way
_MIRROR_JOINT = np.r_[6:12, 0:6, 12:15, 22:29, 15:22]
_ACTION_SCALE = np.array([0.35, 0.2, 0.2, 0.4, 0.3, 0.2] * 2 + [0.05] * 3 + [0.15] * 14)  # rad
_SWING_REFERENCE = 0.35 * np.array([-1, 0, 0, 2, -0.95, 0] + [0] * 23)  # rad at mid-swing
_SMOOTHING = 0.35  # the last action's share. Without it, the light pelvis of the 29-joint G1 shakes at 25 Hz.
_HIP_YAW = (2, 8)
_TURN_SLIP = 0.5  # s/m: at speed the feet slip round, so a turn takes more twist
_HEIGHT_LIMIT = 0.6  # m; walls and drops saturate


def observation(driven: int) -> np.dtype:
    """The record that a walker sees if it drives the first `driven` joints: the legs, or all."""
    return np.dtype(
        [
            *((name, "f4", 3) for name in ("spin", "gravity", "command", "clock")),
            *((name, "f4", driven) for name in ("joint_angle", "joint_speed", "action")),
            ("soles", "f4", (2, 3)),  # from the pelvis, which forward kinematics gives
            *GROUND.descr,
            ("foothold", "f4", 6),
        ]
    )


@helper
def swing_side(gait: Any) -> int:
    """0 while the left leg swings, 1 for the right."""
    return int(gait.tick >= STEP_TICKS)


@helper
def swing_progress(gait: Any) -> float:
    """From 0 to 1 while the foot is in the air; 1 when both feet are down."""
    return min(gait.tick % STEP_TICKS / (STEP_TICKS * SWING_SHARE), 1.0) if gait.stepping else 1.0


@helper
def _mirrored_joint(joint: int, side: int) -> tuple[int, float]:
    """The real joint that the network knows as `joint`, and its sign."""
    return (_MIRROR_JOINT[joint], float(_MIRROR_SIGN[joint])) if side else (joint, 1.0)


@helper
def _relative(height: float, reference: float) -> float:
    return min(max(height - reference, -_HEIGHT_LIMIT), _HEIGHT_LIMIT)


@helper
def take_command(gait: Any, command: np.ndarray) -> None:
    """Stepping starts at once. It stops after a few steps on the spot, and with both feet down."""
    moving = max(abs(command[0]), abs(command[1]), abs(command[2])) >= STAND_BELOW
    gait.yaw_rate = command[2] * (1 + _TURN_SLIP * max(command[0], 0.0))
    gait.idle_ticks = 0 if moving else gait.idle_ticks + 1
    if not gait.stepping or gait.tick % STEP_TICKS == 0:
        gait.tick = swing_side(gait) * STEP_TICKS
        gait.stepping = moving or (gait.stepping and gait.idle_ticks < SETTLING_TICKS)


@helper
def swing_offset(robot: Any, gait: Any) -> float:
    """How far the swinging ankle is ahead of the standing one."""
    swinging, standing = robot.sole_position_w[swing_side(gait)], robot.sole_position_w[1 - swing_side(gait)]
    return turn(swinging[0] - standing[0], swinging[1] - standing[1], -yaw_of(robot.quat))[0]


@helper
def plan_foothold(gait: Any, robot: Any, lane: np.ndarray, command: np.ndarray) -> None:
    """`lane` holds the heights of LANE above the standing sole."""
    foot = swing_offset(robot, gait)
    if gait.tick % STEP_TICKS == 0 or not gait.stepping:
        plan_step(gait.foothold, lane, foot, command[0] * STEP_SECONDS)
    follow_step(gait.foothold, lane, foot, swing_progress(gait))


@helper
def observe_gait(seen: Any, robot: Any, gait: Any, ground: Any, command: np.ndarray) -> None:
    """Fill the `observation` record `seen`. `ground` holds world heights."""
    side = swing_side(gait)
    flip = 1 - 2 * side
    gravity = gravity_in(robot.quat)
    for axis in range(3):
        polar = flip if axis == 1 else 1  # a mirror flips y of a direction, and x and z of a rotation
        seen.gravity[axis] = gravity[axis] * polar
        seen.spin[axis] = robot.spin_b[axis] * polar * flip
        seen.command[axis] = command[axis] * (flip if axis else 1)
    angle = 2 * math.pi * (gait.tick % STEP_TICKS) / STEP_TICKS
    seen.clock[0], seen.clock[1], seen.clock[2] = math.sin(angle), math.cos(angle / 2), gait.stepping

    for joint in range(len(seen.action)):
        real, sign = _mirrored_joint(joint, side)
        seen.joint_angle[joint] = sign * (robot.joint_angle[real] - g1.REST[real])
        seen.joint_speed[joint] = sign * robot.joint_speed[real]
        seen.action[joint] = sign * gait.action[real]

    pelvis, yaw = robot.position_w, yaw_of(robot.quat)
    for foot in range(2):
        sole = robot.sole_position_w[foot ^ side]
        ahead, aside = turn(sole[0] - pelvis[0], sole[1] - pelvis[1], -yaw)
        seen.soles[foot, 0], seen.soles[foot, 1], seen.soles[foot, 2] = (ahead, aside * flip, sole[2] - pelvis[2])
        for point in range(len(ALONG_FOOT)):
            seen.under_foot[foot, point] = _relative(ground.under_foot[foot ^ side, point], sole[2])
    for row in range(len(ASIDE)):
        real_row = len(ASIDE) - 1 - row if side else row
        for point in range(len(AHEAD)):
            seen.around[row, point] = _relative(ground.around[real_row, point], pelvis[2] - g1.PELVIS_HEIGHT)

    plan, ankle = gait.foothold, swing_offset(robot, gait)
    seen.foothold[0], seen.foothold[1], seen.foothold[2] = plan.stride, plan.rise, math.tanh(8 * plan.miss)
    seen.foothold[3], seen.foothold[4] = max(plan.near - plan.stride, -0.2), min(plan.far - plan.stride, 0.2)
    seen.foothold[5] = plan.stride - ankle


@helper
def apply_action(targets: np.ndarray, gait: Any, action: np.ndarray, rate: float) -> float:
    """Fill the driven joints' `targets`, advance the clock by `rate` ticks, and return the action's squared change."""
    side = swing_side(gait)
    lift = math.sin(math.pi * swing_progress(gait))
    change = 0.0
    for joint in range(len(action)):
        real, sign = _mirrored_joint(joint, side)
        value = sign * min(max(action[joint], -6.0), 6.0)
        change += (value - gait.action[real]) ** 2
        smoothed, gait.action[real] = value + _SMOOTHING * (gait.action[real] - value), value
        targets[real] = g1.REST[real] + _ACTION_SCALE[joint] * smoothed + _SWING_REFERENCE[joint] * lift
    # To turn, the swinging leg twists into the turn while the standing leg unwinds.
    twist = gait.stepping * gait.yaw_rate * g1.CONTROL_PERIOD * (gait.tick % STEP_TICKS + 0.5 - STEP_TICKS / 2)
    targets[_HIP_YAW[side]] += twist
    targets[_HIP_YAW[1 - side]] -= twist
    touchdown = (side + 1) * STEP_TICKS  # every step starts on a whole tick
    gait.tick = gait.tick + rate if gait.tick + 1.5 * rate < touchdown else touchdown % (2 * STEP_TICKS)
    return change
