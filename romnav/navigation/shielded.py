"""A body behind the safety filter, which sees only noisy LiDAR and depth points."""

import numpy as np

from romnav.core.frames import rotation_about_z
from romnav.core.jit import in_parallel
from romnav.core.seeds import below, streams
from romnav.navigation.body import Body
from romnav.navigation.eyes import DROPOUT
from romnav.safety.impasse import Impasse
from romnav.safety.shield import Gait, SafetyFilter
from romnav.sensors.rays import points_of
from romnav.sensors.rig import MASKS, build_rig
from romnav.sensors.settings import LidarSettings, RigSettings, SensorSettings
from romnav.world.atlas import Atlas

# The policy's images are too coarse to show a tube. These give about half the points of one Mid-360 frame.
RIG = RigSettings(
    lidar=LidarSettings(rows=48, columns=256, max_range=20), depth=SensorSettings(rows=32, columns=56, max_range=9)
)


class Shielded:
    def __init__(self, body: Body, atlas: Atlas, rng: np.random.Generator, gait: Gait) -> None:
        self.poses, self.sensed, self._body, self._atlas, self._gait = body.poses, body.sensed, body, atlas, gait
        self.barrier = np.full(len(self.poses), np.nan)  # each robot's h before its last move
        self._sensors = list(build_rig(RIG).values())
        self.filters = [SafetyFilter(gait) for _ in self.poses]
        self._impasses = [Impasse(shield) for shield in self.filters]
        self._random = streams(rng, len(self.poses))
        self._masks = np.zeros(len(self.poses), np.int64)

    def place(self, which: np.ndarray, episodes: np.ndarray) -> np.ndarray:
        for robot in which:
            self.filters[robot], self._masks[robot] = SafetyFilter(self._gait), below(self._random[robot], MASKS)
            self._impasses[robot] = Impasse(self.filters[robot])
        return self._body.place(which, episodes)

    def move(self, commands: np.ndarray, active: np.ndarray) -> None:
        safe = commands.copy()
        in_parallel(self._filter, len(active), active, safe)
        self._body.move(safe, active)

    def _filter(self, first: int, last: int, active: np.ndarray, commands: np.ndarray) -> None:
        for robot in active[first:last]:
            shield, pose = self.filters[robot], self.sensed[robot]
            cloud, origin = self.look(robot)
            shield.update(cloud, pose["feet"], origin)
            commands[robot] = self._impasses[robot].drive(pose["feet"][:2], pose["yaw"], commands[robot])
            self.barrier[robot] = shield.barrier(pose["feet"][:2])

    def look(self, robot: int) -> tuple[np.ndarray, np.ndarray]:
        """Both sensors' points and the first one's position, placed in the world by the pose that the robot knows."""
        pose, sensed, clouds, origins = self.poses[robot, None], self.sensed[robot], [], []
        error = rotation_about_z(sensed["yaw"] - pose["yaw"][0])
        for sensor in self._sensors:
            seen = sensor.capture(self._atlas.solids, pose["scene"], pose["torso_position"], pose["torso_quat"])
            ranges = sensor.spoil(seen.ranges, self._masks[robot, None], np.array([DROPOUT]), self._random[robot, None])
            origins.append(sensed["feet"] + error @ (seen.positions[0] - pose["feet"][0]))
            clouds.append(points_of(ranges[0], sensor.rays, origins[-1], error @ seen.rotations[0]))
        return np.concatenate(clouds), origins[0]
