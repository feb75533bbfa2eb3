"""Rotations. Quaternions are wxyz and z is up; `_w` marks the world frame and `_b` the body's."""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper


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


def rotation_about_z(yaw: float) -> np.ndarray:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def yaw_quats(yaw: np.ndarray) -> np.ndarray:
    """[...] -> [..., 4]"""
    zero = np.zeros_like(yaw)
    return np.stack([np.cos(yaw / 2), zero, zero, np.sin(yaw / 2)], axis=-1)
