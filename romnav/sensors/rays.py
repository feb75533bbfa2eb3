"""Ray directions [rows, columns, 3] in a sensor's own frame: x forward, y left, z up."""

import numpy as np

from romnav.core.jit import kernel

LIDAR_ELEVATIONS = (np.radians(52), np.radians(-7))
ZED_MINI_VIEW = np.radians([102.0, 57.0])


def lidar_rays(rows: int, columns: int, crowding: float = 0.0) -> np.ndarray:
    """With `crowding`, from 0 to 1, rows lie closer together towards the last, which looks along the horizon."""
    even, (steepest, flattest) = np.linspace(1, 0, rows)[:, None], LIDAR_ELEVATIONS
    elevation = flattest + (steepest - flattest) * (even + crowding * (even**3 - even))
    azimuth = np.pi * (1 - (2 * np.arange(columns) + 1) / columns)
    parts = np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def camera_rays(rows: int, columns: int, view: np.ndarray = ZED_MINI_VIEW) -> np.ndarray:
    """A pinhole camera whose image spans the angles `view`: wide, then high."""
    left = np.tan(view[0] / 2) * (1 - (2 * np.arange(columns) + 1) / columns)
    up = np.tan(view[1] / 2) * (1 - (2 * np.arange(rows) + 1) / rows)
    rays = np.stack(np.broadcast_arrays(1.0, left, up[:, None]), axis=-1)
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


@kernel
def points_of(ranges: np.ndarray, rays: np.ndarray, position: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """The returns of one range image, [M, 3] in the world. A range of 0 is no return."""
    points, count = np.empty((ranges.size, 3)), 0
    for (row, column), reach in np.ndenumerate(ranges):
        x, y, z = rays[row, column, 0], rays[row, column, 1], rays[row, column, 2]
        for axis in range(3):
            points[count, axis] = position[axis] + reach * (
                x * rotation[axis, 0] + y * rotation[axis, 1] + z * rotation[axis, 2]
            )
        count += reach > 0
    return points[:count]
