"""From messages, one at a time, to the navigator's decisions. Time is what their stamps say."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from romnav.deploy.inputs import Stamped, Unusable
from romnav.deploy.navigator import Command, Navigator
from romnav.deploy.ros.decoding import depth_in, goal_in, points_in, pose_in, stamp_of

TYPES = {  # of each input
    "points": "sensor_msgs/msg/PointCloud2",
    "depth": "sensor_msgs/msg/Image",
    "odometry": "nav_msgs/msg/Odometry",
    "goal": "geometry_msgs/msg/PoseStamped",
}
KEPT_POSES = 256


class Decision(NamedTuple):
    time: float
    command: Command
    position: Sequence[float]  # of the pelvis; NaN where unknown, as in the next
    goal: Sequence[float]


class Relay:
    def __init__(self, navigator: Navigator, goal: Sequence[float] | None = None) -> None:
        self._navigator, self._goal = navigator, goal
        self._latest: dict[str, Any] = {}
        self._poses = deque[Stamped](maxlen=KEPT_POSES)

    def note(self, role: str, message: Any) -> None:
        self._latest[role] = message
        if role == "goal":
            self._goal = goal_in(message)
        if role == "odometry":
            self._poses.append(Stamped(pose_in(message), stamp_of(message)))

    def decide(self, now: float) -> Decision:
        pose = min(self._poses, key=lambda past: abs(past.time - now), default=None)  # a cloud comes late
        try:
            self._require_one_frame()
            images = self._decoded("points", points_in), self._decoded("depth", depth_in)
            command = self._navigator.step(*images, pose, self._goal, now)
        except Unusable as reason:
            command = Command(np.zeros(3), str(reason))
        unknown = [math.nan] * 3
        return Decision(now, command, np.array(pose.value)[:3].tolist() if pose else unknown, self._goal or unknown)

    def _decoded(self, role: str, decode: Any) -> Stamped | None:
        message = self._latest.get(role)
        return message and Stamped(decode(message), stamp_of(message))

    def _require_one_frame(self) -> None:
        frames = {
            self._latest[role].header.frame_id.lstrip("/") for role in ("goal", "odometry") if role in self._latest
        }
        if len(frames - {""}) > 1:
            raise Unusable("the goal is not in the odometry's frame")
