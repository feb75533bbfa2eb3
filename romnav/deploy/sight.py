"""The head's two sensors on a robot: images for the navigation policy, and points for the safety filter."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from romnav.core.frames import rotation_of
from romnav.core.jit import kernel
from romnav.deploy.imaging import Camera, range_image
from romnav.deploy.inputs import Unusable
from romnav.observe.images import image_features, level_frame
from romnav.sensors.rays import lidar_rays, points_of

LEAST_POINTS = 100  # in a frame; a Mid-360 sends 20,000
LEAST_FINITE = 0.1  # of them. Drivers may send NaN for no return.


class Seen(NamedTuple):
    lidar: np.ndarray  # `image_features` of one image, as is the next
    depth: np.ndarray
    cloud: np.ndarray  # [M, 3] in the odometry's frame, as is the next
    origin: np.ndarray


class Sight:
    def __init__(self, facts: Mapping[str, Any]) -> None:
        self._lidar, depth = facts["lidar"], facts["depth"]
        self._rays = lidar_rays(self._lidar["rows"], self._lidar["columns"], self._lidar["crowding"])
        self._coarse, self._fine = Camera(depth), Camera(depth, depth["shape_for_filter"])
        self._mounts = [
            (np.asarray_chkfinite(part["position"], float), np.asarray_chkfinite(part["rotation"], float))
            for part in (self._lidar, depth)
        ]

    def look(self, points: np.ndarray, depth: np.ndarray, position: np.ndarray, quat: np.ndarray) -> Seen:
        """From the pelvis's pose, with the waist at rest."""
        body, limits = rotation_of(quat), (float(self._lidar["min_range"]), float(self._lidar["max_range"]))
        (origin, lidar_axes), (eye, camera_axes) = ((position + body @ at, body @ axes) for at, axes in self._mounts)
        squares = np.einsum("ij,ij->i", points, points)
        if np.isfinite(squares).mean() < LEAST_FINITE:
            raise Unusable("non-finite points")
        turned = points.compress((squares > limits[0] ** 2) & (squares < 4 * limits[1] ** 2), axis=0) @ lidar_axes.T
        if len(turned) < LEAST_POINTS:
            raise Unusable("too few points")
        image_axes = _levelled(lidar_axes) if self._lidar["levelled"] else lidar_axes
        return Seen(
            _features(range_image(turned @ image_axes, self._rays, *limits), self._rays, image_axes),
            _features(self._coarse.ranges(depth), self._coarse.rays, camera_axes),
            np.concatenate([turned + origin, points_of(self._fine.ranges(depth), self._fine.rays, eye, camera_axes)]),
            origin,
        )


def _features(ranges: np.ndarray, rays: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return image_features(ranges[None], rays.transpose(2, 0, 1).astype(np.float32, "C"), axes[2:].astype(np.float32))


@kernel
def _levelled(axes: np.ndarray) -> np.ndarray:
    level = axes.copy()
    level_frame(level)
    return level
