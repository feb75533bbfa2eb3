"""Leg odometry: the accelerometer's word, held in check by the standing foot's whenever that foot seems still."""

from typing import Any

import numpy as np

from romnav.core.jit import helper
from romnav.robot import g1

ODOMETER = np.dtype([("soles", "f8", (2, 3)), ("bias", "f8", 3)])  # from the pelvis, last time; the accelerometer's
_TRUST, _LEARNING = 0.12, 0.6  # the share of a velocity's error that one period corrects; 1/s of that, for the bias
_STILL, _PLANTED = 0.1, 0.2  # m/s, past which a foot's word on the velocity, and on the position, counts less


@helper
def reckon(robot: Any, odometer: Any, gained: np.ndarray, standing: int) -> None:
    """Advance the position and velocity of a STATE by one period, in which the accelerometer `gained` a velocity.

    On entry its soles' positions and velocities are relative to the pelvis, as the joints and the IMU give them.
    """
    velocity, sole, period = robot.velocity_w, robot.sole_position_w[standing], g1.CONTROL_PERIOD
    sliding = shifting = 0.0
    for axis in range(3):
        gained[axis] -= odometer.bias[axis] * period
        sliding += (velocity[axis] + gained[axis] + robot.sole_velocity_w[standing, axis]) ** 2
        shifting += (velocity[axis] + gained[axis] / 2 + (sole[axis] - odometer.soles[standing, axis]) / period) ** 2
    trust, planted = _TRUST / (1 + sliding / _STILL**2), 1 / (1 + shifting / _PLANTED**2)
    for axis in range(3):
        coasted = (velocity[axis] + gained[axis] / 2) * period
        robot.position_w[axis] += coasted + planted * (odometer.soles[standing, axis] - sole[axis] - coasted)
        error = trust * (velocity[axis] + gained[axis] + robot.sole_velocity_w[standing, axis])
        velocity[axis] += gained[axis] - error
        odometer.bias[axis] += _LEARNING * error
        for foot in range(2):
            odometer.soles[foot, axis] = robot.sole_position_w[foot, axis]
            robot.sole_position_w[foot, axis] += robot.position_w[axis]
            robot.sole_velocity_w[foot, axis] += velocity[axis]
