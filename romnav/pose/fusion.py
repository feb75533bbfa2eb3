"""Correct leg odometry by the camera's motions. Between frames, and while tracking is lost, the legs carry on alone."""

import cv2
import numpy as np

from romnav.core.frames import rotation_about_z

# A motion that differs by more from the legs' is a lost track: in m, and in rad about x, y and z.
WORST_SHIFT, WORST_TURN = 0.05, np.array([0.02, 0.02, 0.008])
_LEVER = 3.0  # m: in finding the mount, a turn of 1 rad counts as much as a move of this length
_TRUST_IN_GYRO = 10  # frames that the belief in a gyro with no drift is worth
_TRUST_IN_DRAWING = 0.01  # m² of moves that the nominal mount is worth


class Fusion:
    """Poses are 4 × 4. `correction` turns about z and shifts: it takes leg odometry's frame into the estimate's.

    The camera sits a few degrees off its nominal mount, which would bend every route by as much. So the mount is
    fitted as the rotation that best turns the camera's moves and turns into the legs'.
    """

    def __init__(self, start: np.ndarray) -> None:
        self.correction, self.tracked, self.frames = start.copy(), 0, 0
        self._agreement, self._last = _TRUST_IN_DRAWING * np.eye(3), np.eye(4)
        self._mount, self._gyro_error = np.eye(4), 0.0  # the second is the sum of tracked frames' corrections in rad

    def guess(self, camera: np.ndarray) -> np.ndarray:
        """The real camera's motion since the last frame. `camera` is the nominal one's pose by the legs."""
        return self._mount.T @ np.linalg.solve(self._last, camera) @ self._mount

    def take(self, camera: np.ndarray, motion: np.ndarray | None) -> None:
        """With no usable `motion`, only the gyro's mean drift so far is taken off."""
        last, self._last = self._last, camera
        self.frames += 1
        if self.frames > 1 and not (motion is not None and self._follow(last, camera, motion)):
            self._correct(self._gyro_error / (self.tracked + _TRUST_IN_GYRO), camera[:3, 3], camera[:3, 3])

    def _correct(self, turn: float, felt: np.ndarray, seen: np.ndarray) -> None:
        """Turn about the camera, and move it. Tilt stays the IMU's, which does not drift."""
        step = np.eye(4)
        step[:3, :3] = rotation_about_z(turn)
        step[:3, 3] = seen - step[:3, :3] @ felt
        self.correction = self.correction @ step

    def _follow(self, last: np.ndarray, camera: np.ndarray, motion: np.ndarray) -> bool:
        felt = np.linalg.solve(last, camera)
        (felt_move, felt_turn), (seen_move, seen_turn) = _move_and_turn(felt), _move_and_turn(motion)
        agreement = self._agreement + np.outer(felt_move, seen_move) + _LEVER**2 * np.outer(felt_turn, seen_turn)
        left, _, right = np.linalg.svd(agreement)
        mount = np.eye(4)
        mount[:3, :3] = left @ right
        seen = last @ mount @ motion @ mount.T
        shift, turn = seen[:3, 3] - camera[:3, 3], cv2.Rodrigues(seen[:3, :3] @ camera[:3, :3].T)[0][:, 0]
        if np.linalg.norm(shift) > WORST_SHIFT or np.linalg.norm(turn / WORST_TURN) > 1:
            return False
        self._correct(turn[2], camera[:3, 3], seen[:3, 3])
        self._agreement, self._mount = agreement, mount
        self._gyro_error, self.tracked = self._gyro_error + turn[2], self.tracked + 1
        return True


def _move_and_turn(motion: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return motion[:3, 3], cv2.Rodrigues(motion[:3, :3])[0][:, 0]
