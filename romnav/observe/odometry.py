"""Leg odometry: the accelerometer's velocity, held in check by whichever foot stands still."""

from typing import Any

from romnav.core.jit import helper
from romnav.robot import g1

_TRUST = 0.5  # the share of a still foot's apparent velocity that one period corrects
_STILL = 0.15  # m/s, past which a foot is taken to be moving and its word counts less


@helper
def reckon(robot: Any, gained: tuple[float, float, float], standing: int) -> None:
    """Advance the position and velocity of a STATE by one period, in which the accelerometer `gained` a velocity.

    On entry its soles' positions and velocities are relative to the pelvis, as the joints and the IMU give them.
    """
    velocity, slip = robot.velocity_w, 0.0
    for axis in range(3):
        slip += (velocity[axis] + gained[axis] + robot.sole_velocity_w[standing, axis]) ** 2
    trust = _TRUST / (1 + slip / _STILL**2)
    for axis in range(3):
        before, guess = velocity[axis], velocity[axis] + gained[axis]
        velocity[axis] = guess - trust * (guess + robot.sole_velocity_w[standing, axis])
        robot.position_w[axis] += (before + velocity[axis]) / 2 * g1.CONTROL_PERIOD
        for foot in range(2):
            robot.sole_position_w[foot, axis] += robot.position_w[axis]
            robot.sole_velocity_w[foot, axis] += velocity[axis]
