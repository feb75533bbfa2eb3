"""Where the waist D435 looks, and where the legs are that it sees."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import into_world
from romnav.core.jit import helper
from romnav.robot import g1

DEPTH_VIEW = np.radians([87.0, 58.0])
DEPTH_SHAPE, COLOUR_SHAPE = (60, 96), (42, 70)  # colour pixels are the middle ones: the colour camera's 69° × 42°
COLOUR_CORNER = (DEPTH_SHAPE[0] - COLOUR_SHAPE[0]) // 2, (DEPTH_SHAPE[1] - COLOUR_SHAPE[1]) // 2
OFFSET, PITCH = (0.1, 0.0, 0.03), math.radians(49)  # on the pelvis
MOUNT = np.array([[math.cos(PITCH), 0, math.sin(PITCH)], [0, 1, 0], [-math.sin(PITCH), 0, math.cos(PITCH)]])
NEAREST, FARTHEST = 0.2, 3.0  # m
FRAME_TICKS = 12  # control periods between frames

LIMB_RADII = np.array([0.055, 0.042, 0.034] * 2)  # m: thigh, shin and foot, left and then right
_HIP, _SHIN = (0.01, 0.116, -0.13), 0.317  # m


@helper
def _from(into: np.ndarray, origin: np.ndarray, quat: np.ndarray, offset: tuple[float, float, float]) -> None:
    x, y, z = into_world(quat, offset)
    into[0], into[1], into[2] = origin[0] + x, origin[1] + y, origin[2] + z


@helper
def place_limbs(ends: np.ndarray, robot: Any) -> None:
    """Fill [limbs, 2, 3] with both ends of each capsule of LIMB_RADII."""
    for side in range(2):
        thigh, shin, foot = ends[3 * side], ends[3 * side + 1], ends[3 * side + 2]
        sole, quat = robot.sole_position_w[side], robot.sole_quat[side]
        pitch, roll = robot.joint_angle[6 * side + 4], robot.joint_angle[6 * side + 5]
        upright = _SHIN * math.cos(pitch)
        knee = -_SHIN * math.sin(pitch), upright * math.sin(roll), g1.SOLE_DEPTH + upright * math.cos(roll)
        _from(thigh[0], robot.position_w, robot.quat, (_HIP[0], _HIP[1] * (1 - 2 * side), _HIP[2]))
        _from(thigh[1], sole, quat, knee)
        _from(shin[0], sole, quat, knee)
        _from(shin[1], sole, quat, (0.0, 0.0, 0.08))
        _from(foot[0], sole, quat, (-0.025, 0.0, g1.SOLE_DEPTH))
        _from(foot[1], sole, quat, (0.11, 0.0, g1.SOLE_DEPTH))
