"""What the navigation task needs of a body: the reduced-order model, or the G1."""

from typing import Any, Protocol

import numpy as np

from romnav.core.device import NOBODY, Array, Device
from romnav.core.frames import motion_between, wrap_angle
from romnav.core.jit import helper
from romnav.observe.state import PERIOD
from romnav.robot import g1

EPISODE = np.dtype(
    [
        ("scene", "i8"),
        ("start", "i8"),  # a node of that scene
        ("yaw", "f8"),
        ("goal", "i8"),
    ],
    align=True,
)
POSE = np.dtype(
    [
        ("feet", "f8", 3),  # the floor point under the pelvis
        ("yaw", "f8"),
        ("velocity", "f8", 4),  # forward, left, up and yaw, as means over the last period
        ("torso_position", "f8", 3),
        ("torso_quat", "f8", 4),
        ("stride", "f4", g1.LEG_JOINTS),  # the legs' angles from rest; only for watching
        ("scene", "i8"),
        ("node", "i8"),
        ("collided", "?"),  # during the last period
        ("fallen", "?"),
    ],
    align=True,
)


class Body(Protocol):
    """Its arrays are those of one device. Only the reduced-order model runs on a GPU, and skips NOBODY in a list."""

    poses: Array
    sensed: Array  # the poses as the robots know them; the same array, unless they come from odometry

    def place(self, which: Array, episodes: Array) -> Array:
        """Put the robots `which` at their starts. Returns those that could not be put there."""

    def move(self, commands: Array, active: Array) -> None:
        """Follow `commands` [N, 3] for one period. Only the robots listed in `active` move."""


class Hosted:
    """A body that moves on the CPU, as the task sees it from any device."""

    def __init__(self, body: Body, device: Device) -> None:
        self._body, self._device = body, device
        self._report()

    def place(self, which: Array, episodes: Array) -> Array:
        which, episodes = self._device.fetch(which), self._device.fetch(episodes)
        unplaced = self._body.place(which[which != NOBODY], episodes[which != NOBODY])
        self._report()
        return self._device.put(unplaced)

    def move(self, commands: Array, active: Array) -> None:
        active = self._device.fetch(active)
        self._body.move(self._device.fetch(commands), active[active != NOBODY])
        self._report()

    def _report(self) -> None:
        self.poses, self.sensed = self._device.put(self._body.poses), self._device.put(self._body.sensed)


@helper
def record_motion(pose: Any, feet: tuple[float, float, float], yaw: float) -> None:
    """Move a pose on by one period, and set its velocity from the change."""
    for axis, change in enumerate(motion_between(pose.feet, pose.yaw, feet, yaw)):
        pose.velocity[axis] = change / PERIOD
    pose.feet[0], pose.feet[1], pose.feet[2] = feet
    pose.yaw = wrap_angle(yaw)
