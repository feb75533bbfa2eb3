"""What the navigation task needs of a body: the reduced-order model, or the G1."""

from typing import Any, Protocol

import numpy as np

from romnav.core.frames import turn, wrap_angle
from romnav.core.jit import helper
from romnav.observe.state import PERIOD

EPISODE = np.dtype(
    [
        ("scene", "i8"),
        ("start", "i8"),  # a node of that scene
        ("yaw", "f8"),
        ("goal", "i8"),
    ]
)
POSE = np.dtype(
    [
        ("feet", "f8", 3),  # the floor point under the pelvis
        ("yaw", "f8"),
        ("velocity", "f8", 4),  # forward, left, up and yaw, as means over the last period
        ("torso_position", "f8", 3),
        ("torso_quat", "f8", 4),
        ("scene", "i8"),
        ("node", "i8"),
        ("collided", "?"),  # during the last period
        ("fallen", "?"),
    ],
    align=True,
)


class Body(Protocol):
    poses: np.ndarray
    sensed: np.ndarray  # the poses as the robots know them; the same array, unless they come from odometry

    def place(self, which: np.ndarray, episodes: np.ndarray) -> np.ndarray:
        """Put the robots `which` at their starts. Returns those that could not be put there."""

    def move(self, commands: np.ndarray, active: np.ndarray) -> None:
        """Follow `commands` [N, 3] for one period. Only the robots listed in `active` move."""


@helper
def record_motion(pose: Any, feet: tuple[float, float, float], yaw: float) -> None:
    """Move a pose on by one period, and set its velocity from the change."""
    turned = wrap_angle(yaw - pose.yaw)
    forward, left = turn(feet[0] - pose.feet[0], feet[1] - pose.feet[1], -pose.yaw - turned / 2)
    for axis, change in enumerate((forward, left, feet[2] - pose.feet[2], turned)):
        pose.velocity[axis] = change / PERIOD
    pose.feet[0], pose.feet[1], pose.feet[2] = feet
    pose.yaw = wrap_angle(yaw)
