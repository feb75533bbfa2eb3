"""RGB-D odometry against key frames: corners, Lucas–Kanade flow, and the pose that explains it."""

import cv2
import numpy as np

from romnav.pose.sources import Frame

CORNERS, FEWEST = 200, 12
FARTHEST = 8.0  # m
KEY_MOVE, KEY_TURN = 0.4, 0.25  # m and rad, after which a frame becomes the new key frame
CHANGED = 10  # grey levels. A pixel that changes more shows a mirrored lamp, or something that was hidden.
WINDOW = 11  # pixels
TOLERANCES = (1.0, 0.5, 0.3)  # pixels, within which a corner is kept for each round of fitting


class VisualOdometry:
    def __init__(self) -> None:
        self._key: tuple[np.ndarray, np.ndarray] | None = None  # a grey image and its depth
        self._pose = np.eye(4)  # of the last frame's camera, in the key frame's

    def __call__(self, frame: Frame) -> np.ndarray | None:
        grey = cv2.GaussianBlur(cv2.cvtColor(frame.colour, cv2.COLOR_RGB2GRAY), (3, 3), 0)
        last, expected, pose = self._pose, np.linalg.inv(self._pose @ frame.guess), None
        if self._key:
            pose = _fitted(*_matches(*self._key, grey, frame.intrinsics, expected), frame.intrinsics, expected)
        if pose is None or np.linalg.norm(pose[:3, 3]) > KEY_MOVE or pose[2, 2] < np.cos(KEY_TURN):
            self._key, self._pose = (grey, cv2.medianBlur(frame.depth, 3)), np.eye(4)
        else:
            self._pose = pose
        return None if pose is None else np.linalg.solve(last, pose)


def _matches(
    earlier: np.ndarray, depth: np.ndarray, later: np.ndarray, intrinsics: np.ndarray, expected: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Corners of the earlier image as points, and their pixels in the later one.

    Frames are a stride apart. So the later one is first warped back by the expected motion, and the flow is small.
    """
    points = cv2.reprojectImageTo3D(depth, _unprojection(intrinsics)) * depth[..., None]
    foreseen = cv2.perspectiveTransform(points, intrinsics @ expected[:3])
    warped = cv2.remap(later, foreseen, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    smooth = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < 0.25 * depth
    usable = cv2.inRange(foreseen, (0, 0), np.subtract(later.shape[::-1], 1.0)) * (smooth & (depth < FARTHEST))
    usable[cv2.absdiff(earlier, warped) > CHANGED] = 0
    usable = cv2.erode(usable, np.ones((5, 5), np.uint8), borderValue=0)
    corners = cv2.goodFeaturesToTrack(earlier, CORNERS, 0.002, 5, mask=usable)
    if corners is None:
        return np.empty((0, 3)), np.empty((0, 2))
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        earlier, warped, corners, None, winSize=(WINDOW, WINDOW), maxLevel=1, minEigThreshold=1e-5
    )
    (columns, rows), kept = corners[:, 0].astype(int).T, np.flatnonzero(found)
    pixels = cv2.remap(foreseen, moved, None, cv2.INTER_LINEAR)[:, 0]
    return points[rows, columns][kept].astype(float), pixels[kept].astype(float)


def _unprojection(intrinsics: np.ndarray) -> np.ndarray:
    """For `reprojectImageTo3D`: from a pixel to its ray at unit depth."""
    return np.insert(np.vstack([np.linalg.inv(intrinsics), (0, 0, 1)]), 2, 0, axis=1)


def _fitted(points: np.ndarray, pixels: np.ndarray, intrinsics: np.ndarray, expected: np.ndarray) -> np.ndarray | None:
    """Mirrored lamps and the edges of near things move unlike the world, and drop out round by round."""
    motion, turned, moved = expected.copy(), cv2.Rodrigues(expected[:3, :3])[0], expected[:3, 3:].copy()
    for tolerance in TOLERANCES if len(points) >= FEWEST else ():
        missed = cv2.perspectiveTransform(points[None], intrinsics @ motion[:3])[0] - pixels
        kept = np.hypot(*(missed - np.median(missed, axis=0)).T) < tolerance
        if kept.sum() < FEWEST:
            return None
        turned, moved = cv2.solvePnPRefineLM(points[kept], pixels[kept], intrinsics, None, turned, moved)
        motion[:3] = np.c_[cv2.Rodrigues(turned)[0], moved]
    return np.linalg.inv(motion) if len(points) >= FEWEST else None
