"""Range images as the encoders see them."""

import math
from typing import Any

import numpy as np

from romnav.core.device import CPU, Array, Device
from romnav.core.frames import turn
from romnav.core.jit import helper, kernel

CHANNELS = 2
EYE_HEIGHT = 1.22  # m: both sensors, above level ground
LEVELLING_ERROR = 0.1  # the share of the torso's tilt that is left in a levelled image
_HALF_RANGE = 3.0  # m at which nearness is one half
_HALF_HEIGHT = 0.5  # m at which the height channel is one half


@helper
def level_frame(rotation: Any) -> None:
    """Keep an upside-down frame's heading, and LEVELLING_ERROR of its pitch and roll."""
    yaw = math.atan2(rotation[1, 0], rotation[0, 0])
    pitch = LEVELLING_ERROR * math.atan2(-rotation[2, 0], math.hypot(rotation[2, 1], rotation[2, 2]))
    roll = LEVELLING_ERROR * math.atan2(-rotation[2, 1], -rotation[2, 2])
    cos, sin = math.cos(pitch), math.sin(pitch)
    for axis, (x, y, z) in enumerate(((1.0, 0.0, 0.0), (0.0, -1.0, 0.0), (0.0, 0.0, -1.0))):
        left, up = turn(y, z, roll)
        rotation[0, axis], rotation[1, axis] = turn(cos * x + sin * up, left, yaw)
        rotation[2, axis] = cos * up - sin * x


def image_features(ranges: Array, rays: Array, up: Array, device: Device = CPU) -> Array:
    """[N, rows, columns] ranges -> [N, columns, rows, CHANNELS]: nearness, and height above the robot's ground.

    Both are 0 where the range is 0, which means no return. `rays` [3, rows, columns] and the world's `up` [N, 3]
    are float32, in the image's frame.
    """
    features = device.empty((len(ranges), rays.shape[2], rays.shape[1], CHANNELS), np.float32)
    device.run(_features, len(ranges), features, ranges, rays, up, costly=True)
    return features


@kernel
def _features(
    first: int, last: int, features: np.ndarray, ranges: np.ndarray, rays: np.ndarray, up: np.ndarray
) -> None:
    eye, half_range, half_height = np.float32(EYE_HEIGHT), np.float32(_HALF_RANGE), np.float32(_HALF_HEIGHT)
    for image in range(first, last):
        x, y, z = up[image, 0], up[image, 1], up[image, 2]
        for row in range(ranges.shape[1]):
            for column in range(ranges.shape[2]):
                reach = ranges[image, row, column]
                height = eye + reach * (x * rays[0, row, column] + y * rays[1, row, column] + z * rays[2, row, column])
                returned = np.float32(reach > 0)
                features[image, column, row, 0] = returned * half_range / (half_range + reach)
                features[image, column, row, 1] = returned * height / (half_height + abs(height))
