"""Facts about the Unitree G1, and the record in which every physics back end reports it."""

from typing import Any

import numpy as np

from romnav.core.frames import gravity_in
from romnav.core.jit import helper

SIDES = ("left", "right")
_LEG = ("hip_pitch", "hip_roll", "hip_yaw", "knee", "ankle_pitch", "ankle_roll")
_WAIST = ("waist_yaw", "waist_roll", "waist_pitch")
_ARM = ("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow", "wrist_roll", "wrist_pitch", "wrist_yaw")
JOINTS = (  # in the order of Unitree's SDK
    *(f"{side}_{joint}" for side in SIDES for joint in _LEG),
    *_WAIST,
    *(f"{side}_{joint}" for side in SIDES for joint in _ARM),
)
LEG_JOINTS = 12

# fmt: off
# Per joint: rest angle (rad), stiffness (N·m/rad), damping (N·m·s/rad), rotor inertia (kg·m²).
_LEG_MOTORS = [
    (-0.25, 100, 2.5, 0.010), (0, 100, 2.5, 0.025), (0, 100, 2.5, 0.010),
    (0.55, 150, 4, 0.025), (-0.3, 40, 2, 0.007), (0, 40, 2, 0.007),
]
_WAIST_MOTORS = [(0, 500, 25, 0.010), (0, 500, 25, 0.007), (0, 500, 25, 0.007)]  # a torso that rocks fells the walker
_LEFT_ARM_REST, _RIGHT_ARM_REST = (0.2, 0.2, 0, 1.0, 0, 0, 0), (0.2, -0.2, 0, 1.0, 0, 0, 0)
_ARM_MOTORS = [(rest, 100, 4, 0.004) for rest in _LEFT_ARM_REST + _RIGHT_ARM_REST]
# fmt: on
REST, STIFFNESS, DAMPING, ARMATURE = np.array(2 * _LEG_MOTORS + _WAIST_MOTORS + _ARM_MOTORS).T.copy()

PELVIS_HEIGHT = 0.77  # m above the soles, at rest
TORSO_OFFSET = (-0.004, 0.0, 0.044)  # m from the pelvis to `torso_link`, at rest
SOLE_DEPTH = 0.035  # m below the ankle roll joint
CONTROL_PERIOD = 0.02  # s
COMMAND_LOW = np.array([-0.25, -0.25, -1.0])  # forward m/s, left m/s, yaw rad/s
COMMAND_HIGH = np.array([1.0, 0.25, 1.0])

STATE = np.dtype(
    [
        ("position_w", "f8", 3),  # of the pelvis
        ("quat", "f8", 4),
        ("velocity_w", "f8", 3),
        ("spin_b", "f8", 3),
        ("joint_angle", "f8", len(JOINTS)),
        ("joint_speed", "f8", len(JOINTS)),
        ("torso_position_w", "f8", 3),
        ("torso_quat", "f8", 4),
        ("sole_position_w", "f8", (2, 3)),
        ("sole_quat", "f8", (2, 4)),
        ("sole_velocity_w", "f8", (2, 3)),
        ("foot_force_w", "f8", (2, 3)),
        ("collided", "?"),  # in the last step, any part met an obstacle, or a part above the knees met anything
    ],
    align=True,
)


@helper
def within_limits(value: float, axis: int) -> float:
    """One part of a command, clipped."""
    return min(max(value, COMMAND_LOW[axis]), COMMAND_HIGH[axis])


@helper
def has_fallen(robot: Any) -> bool:
    """Tilted past 53°, collapsed to half its height, or dropping as from 0.3 m."""
    legs = robot.position_w[2] - min(robot.sole_position_w[0, 2], robot.sole_position_w[1, 2])
    return gravity_in(robot.quat)[2] > -0.6 or legs < 0.4 or robot.velocity_w[2] < -2.5
