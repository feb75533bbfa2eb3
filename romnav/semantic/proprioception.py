"""What a G1 believes of its own state, from a drifting IMU, its joints and leg odometry."""

from typing import Any

import numpy as np

from romnav.core.frames import turn, turn_quat
from romnav.core.jit import helper
from romnav.core.seeds import uniform
from romnav.observe.odometry import ODOMETER, reckon
from romnav.robot import g1

IMU = np.dtype(
    [
        ("yaw_error", "f8"),
        ("gyro_bias", "f8"),
        ("force_bias", "f8", 3),
        ("last_velocity", "f8", 3),
        ("odometer", ODOMETER),
    ]
)
GYRO_BIAS, FORCE_BIAS = 0.004, 0.1  # rad/s and m/s², the largest
FORCE_NOISE, SOLE_NOISE, SOLE_SPEED_NOISE = 0.3, 0.002, 0.06  # m/s², m and m/s: half-widths, uniform


def switched_on(robots: np.ndarray, noise: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    imus = np.zeros(len(robots), IMU)
    imus["gyro_bias"] = rng.uniform(-GYRO_BIAS, GYRO_BIAS, len(robots)) * noise
    imus["force_bias"] = rng.uniform(-FORCE_BIAS, FORCE_BIAS, (len(robots), 3)) * noise[:, None]
    imus["last_velocity"] = robots["velocity_w"]
    imus["odometer"]["soles"] = robots["sole_position_w"] - robots["position_w"][:, None]
    return imus


@helper
def _read(
    into: np.ndarray, vector: np.ndarray, origin: np.ndarray, yaw: float, noise: float, stream: np.ndarray
) -> None:
    into[0], into[1] = turn(vector[0] - origin[0], vector[1] - origin[1], yaw)
    into[2] = vector[2] - origin[2]
    for axis in range(3):
        into[axis] += uniform(stream, -noise, noise)


@helper
def feel(believed: Any, imu: Any, robot: Any, standing: int, noise: float, stream: np.ndarray) -> None:
    """Advance the STATE `believed` by one control period. Only readings that a real G1 has reach it."""
    imu.yaw_error += imu.gyro_bias * g1.CONTROL_PERIOD
    turn_quat(believed.quat, robot.quat, imu.yaw_error)
    for joint in range(g1.LEG_JOINTS):
        believed.joint_angle[joint], believed.joint_speed[joint] = robot.joint_angle[joint], robot.joint_speed[joint]
    for foot in range(2):
        turn_quat(believed.sole_quat[foot], robot.sole_quat[foot], imu.yaw_error)
        place, speed = believed.sole_position_w[foot], believed.sole_velocity_w[foot]
        _read(place, robot.sole_position_w[foot], robot.position_w, imu.yaw_error, noise * SOLE_NOISE, stream)
        _read(speed, robot.sole_velocity_w[foot], robot.velocity_w, imu.yaw_error, noise * SOLE_SPEED_NOISE, stream)
    gained = imu.last_velocity
    _read(gained, robot.velocity_w, gained, imu.yaw_error, noise * FORCE_NOISE * g1.CONTROL_PERIOD, stream)
    for axis in range(3):
        gained[axis] += imu.force_bias[axis] * g1.CONTROL_PERIOD
    reckon(believed, imu.odometer, gained, standing)
    for axis in range(3):
        believed.spin_b[axis], imu.last_velocity[axis] = robot.spin_b[axis], robot.velocity_w[axis]
