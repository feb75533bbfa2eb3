"""The head's stereo camera, which looks ahead: for odometry, and for a model that reads instructions."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.sensors.d435 import Cameras, Lens
from romnav.sensors.rays import ZED_MINI_VIEW

OFFSET, PITCH, BASELINE, FARTHEST = (0.08, 0.0, 0.41), math.radians(20), 0.063, 9.0  # on the torso; m and rad
_FROM_OPENCV = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])


class HeadCameras:
    def __init__(self, waist: Cameras, columns: int, rng: np.random.Generator) -> None:
        """They see the world that `waist` sees, and are perturbed as much."""
        across, down = np.tan(ZED_MINI_VIEW / 2)
        shape, mount = (round(columns * down / across), columns), Rotation.from_euler("Y", PITCH).as_matrix()
        self._cameras = waist.beside(Lens(shape, shape, ZED_MINI_VIEW, OFFSET, mount, FARTHEST, on_torso=True), rng)
        self._to_depth = self._cameras.rays[..., 0].astype(np.float32)
        self.intrinsics = np.array(
            [[columns / 2 / across, 0, (columns - 1) / 2], [0, shape[0] / 2 / down, (shape[0] - 1) / 2], [0, 0, 1]]
        )
        self.on_torso = np.eye(4)  # the left eye's nominal pose, with OpenCV's axes
        self.on_torso[:3] = np.c_[mount @ _FROM_OPENCV, OFFSET]

    def left_eye(self, which: np.ndarray, scenes: np.ndarray, robots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Colour images, and depths along the optical axis."""
        frames = self._cameras.capture(which, scenes, robots)
        return frames.colours, frames.ranges * self._to_depth

    def right_eye(self, which: np.ndarray, scenes: np.ndarray, robots: np.ndarray) -> np.ndarray:
        return self._cameras.capture(which, scenes, robots, leftward=-BASELINE).colours
