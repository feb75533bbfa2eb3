"""The soles, from the legs' joints."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import compose, into_world
from romnav.core.jit import helper
from romnav.robot import g1

LINK = np.dtype([("position", "f8", 3), ("quat", "f8", 4), ("axis", "f8", 3)])  # in its parent's frame; its joint's


@helper
def _add_turning(velocity: np.ndarray, spin: Any, arm: Any) -> None:
    for axis in range(3):
        velocity[axis] += spin[(axis + 1) % 3] * arm[(axis + 2) % 3] - spin[(axis + 2) % 3] * arm[(axis + 1) % 3]


@helper
def place_soles(robot: Any, links: np.ndarray) -> None:
    """In a STATE, from its orientation, spin and joints. They are relative to the pelvis, as `reckon` takes them."""
    for foot in range(2):
        place, velocity, quat = robot.sole_position_w[foot], robot.sole_velocity_w[foot], robot.sole_quat[foot]
        place[:], velocity[:], spin = 0, 0, into_world(robot.quat, robot.spin_b)
        quat[0], quat[1], quat[2], quat[3] = robot.quat[0], robot.quat[1], robot.quat[2], robot.quat[3]
        for joint in range(6 * foot, 6 * foot + 6):
            link, half, speed = links[joint], robot.joint_angle[joint] / 2, robot.joint_speed[joint]
            _reach(place, velocity, spin, into_world(quat, link.position))
            compose(quat, link.quat)
            axis, sin = into_world(quat, link.axis), math.sin(half)
            compose(quat, (math.cos(half), sin * link.axis[0], sin * link.axis[1], sin * link.axis[2]))
            spin = spin[0] + speed * axis[0], spin[1] + speed * axis[1], spin[2] + speed * axis[2]
        _reach(place, velocity, spin, into_world(quat, (0.0, 0.0, -g1.SOLE_DEPTH)))


@helper
def _reach(place: np.ndarray, velocity: np.ndarray, spin: Any, arm: Any) -> None:
    _add_turning(velocity, spin, arm)
    for axis in range(3):
        place[axis] += arm[axis]
