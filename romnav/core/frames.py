"""Rotations. Quaternions are wxyz and z is up; `_w` marks the world frame and `_b` the body's."""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel


@helper
def wrap_angle(angle: float) -> float:
    return angle - 2 * math.pi * math.floor(angle / (2 * math.pi) + 0.5)


@helper
def turn(x: float, y: float, yaw: float) -> tuple[float, float]:
    """The planar vector (x, y), turned anticlockwise by `yaw`."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return cos * x - sin * y, sin * x + cos * y


@helper
def yaw_of(quat: np.ndarray) -> float:
    w, x, y, z = quat[0], quat[1], quat[2], quat[3]
    return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))


@helper
def gravity_in(quat: np.ndarray) -> tuple[float, float, float]:
    """The world's downward direction, in the frame whose orientation is `quat`."""
    w, x, y, z = quat[0], quat[1], quat[2], quat[3]
    return 2 * (w * y - x * z), -2 * (w * x + y * z), 2 * (x * x + y * y) - 1


@helper
def into_world(quat: np.ndarray, vector: Any) -> tuple[float, float, float]:
    """A vector of the frame whose orientation is `quat`."""
    w, x, y, z = quat[0], quat[1], quat[2], quat[3]
    a, b, c = y * vector[2] - z * vector[1], z * vector[0] - x * vector[2], x * vector[1] - y * vector[0]
    turned = w * a + y * c - z * b, w * b + z * a - x * c, w * c + x * b - y * a
    return vector[0] + 2 * turned[0], vector[1] + 2 * turned[1], vector[2] + 2 * turned[2]


@helper
def turn_quat(turned: np.ndarray, quat: np.ndarray, yaw: float) -> None:
    """Fill `turned` with an orientation that is turned about the world's z axis."""
    turned[0], turned[3] = turn(quat[0], quat[3], yaw / 2)
    turned[1], turned[2] = turn(quat[1], quat[2], yaw / 2)


@helper
def compose(quat: np.ndarray, other: Any) -> None:
    """Turn `quat` by a rotation of its own frame, in place."""
    w, x, y, z = quat[0], quat[1], quat[2], quat[3]
    quat[0] = w * other[0] - x * other[1] - y * other[2] - z * other[3]
    quat[1] = w * other[1] + x * other[0] + y * other[3] - z * other[2]
    quat[2] = w * other[2] - x * other[3] + y * other[0] + z * other[1]
    quat[3] = w * other[3] + x * other[2] - y * other[1] + z * other[0]


@helper
def motion_between(start: Any, start_yaw: float, end: Any, end_yaw: float) -> tuple[float, float, float, float]:
    """Forward and left along the mean heading, up, and the turn."""
    turned = wrap_angle(end_yaw - start_yaw)
    forward, left = turn(end[0] - start[0], end[1] - start[1], -start_yaw - turned / 2)
    return forward, left, end[2] - start[2], turned


@kernel
def rotation_of(quat: np.ndarray) -> np.ndarray:
    rotation = np.eye(3)
    for axis in range(3):
        rotation[0, axis], rotation[1, axis], rotation[2, axis] = into_world(quat, rotation[:, axis])
    return rotation


def rotation_about_z(yaw: float) -> np.ndarray:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def yaw_quats(yaw: np.ndarray) -> np.ndarray:
    """[...] -> [..., 4]"""
    zero = np.zeros_like(yaw)
    return np.stack([np.cos(yaw / 2), zero, zero, np.sin(yaw / 2)], axis=-1)
