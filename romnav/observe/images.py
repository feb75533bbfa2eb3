"""Range images as the encoders see them."""

import numpy as np

from romnav.core.jit import in_parallel, kernel

CHANNELS = 2
EYE_HEIGHT = 1.22  # m: both sensors, above level ground
_HALF_RANGE = 3.0  # m at which nearness is one half
_HALF_HEIGHT = 0.5  # m at which the height channel is one half


def image_features(ranges: np.ndarray, rays: np.ndarray, up: np.ndarray) -> np.ndarray:
    """[N, rows, columns] ranges -> [N, columns, rows, CHANNELS]: nearness, and height above the robot's ground.

    Both are 0 where the range is 0, which means no return. `rays` [rows, columns, 3] and the world's `up` [N, 3]
    are in the sensor's frame.
    """
    features = np.empty((len(ranges), rays.shape[1], rays.shape[0], CHANNELS), np.float32)
    by_axis = np.ascontiguousarray(rays.T, np.float32).reshape(3, -1)
    in_parallel(_features, len(ranges), features.reshape(len(ranges), -1), ranges, by_axis, up.astype(np.float32))
    return features


@kernel
def _features(
    first: int, last: int, features: np.ndarray, ranges: np.ndarray, rays: np.ndarray, up: np.ndarray
) -> None:
    eye, half_range, half_height = np.float32(EYE_HEIGHT), np.float32(_HALF_RANGE), np.float32(_HALF_HEIGHT)
    for image in range(first, last):
        by_column, out = ranges[image].T.flatten(), features[image]
        x, y, z = up[image]
        for pixel in range(len(by_column)):
            reach = by_column[pixel]
            height = eye + reach * (x * rays[0, pixel] + y * rays[1, pixel] + z * rays[2, pixel])
            returned = np.float32(reach > 0)
            out[2 * pixel] = returned * half_range / (half_range + reach)
            out[2 * pixel + 1] = returned * height / (half_height + abs(height))
