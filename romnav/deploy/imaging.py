"""From a real sensor's frames to the small images that the policies were trained on."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from romnav.core.jit import kernel
from romnav.deploy.inputs import Unusable
from romnav.sensors.rays import camera_rays

_ELEVATION_WEIGHT = 9.0  # a point that is off its pixel's row misplaces the floor; one off its column hardly does


def range_image(points: np.ndarray, rays: np.ndarray, nearest: float, farthest: float) -> np.ndarray:
    """Bin finite points [M, 3] of the image's frame onto `lidar_rays`. A pixel takes the one nearest to its ray."""
    ranges = np.zeros(rays.shape[:2], np.float32)
    _bin(ranges, points, np.arcsin(rays[:, 0, 2]), nearest, farthest)
    return ranges


@kernel
def _bin(ranges: np.ndarray, points: np.ndarray, elevations: np.ndarray, nearest: float, farthest: float) -> None:
    (rows, columns), misses = ranges.shape, np.full(ranges.shape, 1e9)
    top, bottom = 1.5 * elevations[0] - 0.5 * elevations[1], 1.5 * elevations[-1] - 0.5 * elevations[-2]
    for index in range(len(points)):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        reach = math.sqrt(x * x + y * y + z * z)
        if not nearest < reach < farthest:
            continue
        elevation, around, row = math.asin(z / reach), (1 - math.atan2(y, x) / math.pi) * columns / 2, 0
        while row < rows - 1 and 2 * elevation < elevations[row] + elevations[row + 1]:
            row += 1
        column, aside = int(around) % columns, (around % 1 - 0.5) * 2 * math.pi / columns
        miss = _ELEVATION_WEIGHT * (elevation - elevations[row]) ** 2 + aside**2
        if bottom <= elevation <= top and miss < misses[row, column]:
            ranges[row, column], misses[row, column] = reach, miss


class Camera:
    """Samples a pinhole camera's images, of any size, along a policy's rays."""

    def __init__(self, facts: Mapping[str, Any], shape: tuple[int, int] | None = None) -> None:
        """`facts` are a camera's, from a manifest."""
        rows, columns = shape or (facts["rows"], facts["columns"])
        self.rays = camera_rays(rows, columns, np.radians(facts["view"]))
        self._limits = facts.get("min_range"), facts.get("max_range")
        # Where each ray meets the real image, from 0 to 1: down, and right.
        places = self.rays[..., [2, 1]] / self.rays[..., :1] / np.tan(np.radians(facts["real_view"][::-1]) / 2)
        self._places, self._inside = (1 - places.clip(-0.9999, 1)) / 2, (np.abs(places) <= 1).all(axis=-1)

    def ranges(self, depth: np.ndarray) -> np.ndarray:
        """From depths along the camera's axis. A pixel with no return gets 0."""
        ranges = self._sampled(depth) / self.rays[..., 0]
        returned = self._inside & (ranges > self._limits[0]) & (ranges < self._limits[1])
        if not returned.any():
            raise Unusable("no depth in range" if np.isfinite(depth).any() else "non-finite depth")
        return np.where(returned, ranges, 0).astype(np.float32)

    def colours(self, image: np.ndarray) -> np.ndarray:
        """Each is a mean over nearly all the real pixels that it covers, and at most 4 × 4 of them."""
        steps = np.clip(np.array(image.shape[:2]) // self.rays.shape[:2], 1, 4)
        shifts = ((np.array(step) + 0.5) / steps - 0.5 for step in np.ndindex(*steps))
        return np.asarray(np.mean([self._sampled(image, shift / self.rays.shape[:2]) for shift in shifts], axis=0))

    def _sampled(self, image: np.ndarray, shift: np.ndarray | float = 0.0) -> np.ndarray:
        pixels = ((self._places + shift).clip(0, 0.99999) * image.shape[:2]).astype(int)
        return image[pixels[..., 0], pixels[..., 1]]
