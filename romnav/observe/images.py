"""Range images as the encoders see them."""

import numpy as np

from romnav.core.device import CPU, Array, Device
from romnav.core.jit import kernel

CHANNELS = 2
EYE_HEIGHT = 1.22  # m: both sensors, above level ground
_HALF_RANGE = 3.0  # m at which nearness is one half
_HALF_HEIGHT = 0.5  # m at which the height channel is one half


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
