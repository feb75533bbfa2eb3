"""The pose estimates of simulated G1s, from their head cameras and their legs."""

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.errors import RomnavError
from romnav.locomotion.legs import Legs
from romnav.pose.fusion import Fusion
from romnav.pose.sources import Frame, Sources, checked_depth, checked_motion
from romnav.pose.visual import VisualOdometry
from romnav.robot import g1
from romnav.semantic.student import SeeingLegs
from romnav.sensors.head import BASELINE, HeadCameras

ONBOARD = Sources(VisualOdometry)
POSES = {"visual": ONBOARD, "legs": Sources(None), "true": None}
FRAME_TICKS, LATE_TICKS = 20, 5  # control periods between frames, and before a frame's motion is known
_BATCH = 16  # images, which then stay in the processor's cache


def _seeing(legs: Legs) -> SeeingLegs:
    if not isinstance(legs, SeeingLegs):
        raise RomnavError("this policy walks on true maps and carries no camera; it needs the true pose")
    return legs


def head_cameras(legs: Legs, columns: int, rng: np.random.Generator) -> HeadCameras:
    return HeadCameras(_seeing(legs).cameras, columns, rng)


class Localiser:
    """It knows where each robot started. Make it once they are placed, and `update` it after each control period."""

    def __init__(self, legs: Legs, sources: Sources, rng: np.random.Generator) -> None:
        self._legs, self._cameras, self._tick = _seeing(legs), head_cameras(legs, sources.columns, rng), 0
        self._felt_at = legs.robots.copy()  # the true states, at the moment that `legs.believed` is of
        self._corrections = _poses(legs.robots["position_w"], np.array([1.0, 0, 0, 0]))
        self._fusions = [Fusion(start) for start in self._corrections]
        self._pose_sources = [sources.pose() for _ in self._fusions] if sources.pose else []
        self._depth_sources = [sources.depth() for _ in self._fusions] if sources.depth else []

    def update(self, active: np.ndarray) -> None:
        if self._tick % FRAME_TICKS == 0 and self._pose_sources:
            self._track(active)
        if self._tick % FRAME_TICKS == LATE_TICKS:
            self._corrections[:] = [fusion.correction for fusion in self._fusions]
        self._felt_at[:] = self._legs.robots
        self._tick += 1

    def estimates(self) -> np.ndarray:
        """[N, 4]: each pelvis's position and heading."""
        poses = self._corrections @ _poses(self._legs.believed["position_w"], self._legs.believed["quat"])
        return np.c_[poses[:, :3, 3], np.arctan2(poses[:, 1, 0], poses[:, 0, 0])]

    def tracked(self) -> np.ndarray:
        """The share of each camera's motions that were used."""
        return np.array([fusion.tracked / max(fusion.frames - 1, 1) for fusion in self._fusions])

    def _track(self, active: np.ndarray) -> None:
        cameras, true, believed = self._cameras, self._felt_at, self._legs.believed
        waists = np.linalg.solve(  # as the waist's joints tell it
            _poses(true["position_w"], true["quat"]), _poses(true["torso_position_w"], true["torso_quat"])
        )
        felt = _poses(believed["position_w"], believed["quat"]) @ waists @ cameras.on_torso
        for some in np.split(active, range(_BATCH, len(active), _BATCH)):
            colours, depths = cameras.left_eye(some, self._legs.scene, true)
            rights = cameras.right_eye(some, self._legs.scene, true) if self._depth_sources else [None] * len(some)
            for robot, colour, depth, right in zip(some, colours, depths, rights, strict=True):
                guess = self._fusions[robot].guess(felt[robot]) if self._tick else np.eye(4)
                frame = Frame(self._tick * g1.CONTROL_PERIOD, colour, depth, cameras.intrinsics, guess, right, BASELINE)
                if self._depth_sources:
                    frame = frame._replace(depth=checked_depth(self._depth_sources[robot](frame), frame))
                self._fusions[robot].take(felt[robot], checked_motion(self._pose_sources[robot](frame)))


def _poses(positions: np.ndarray, quats: np.ndarray) -> np.ndarray:
    poses = np.tile(np.eye(4), (len(positions), 1, 1))
    poses[:, :3, :3], poses[:, :3, 3] = Rotation.from_quat(quats, scalar_first=True).as_matrix(), positions
    return poses
