"""The G1 as a body for navigation: MuJoCo, driven by the frozen walker."""

from collections.abc import Callable

import numpy as np

from romnav.core.frames import yaw_of
from romnav.core.jit import kernel
from romnav.locomotion.gaits import GaitLibrary
from romnav.locomotion.legs import Legs
from romnav.locomotion.walker import Locomotion
from romnav.navigation.body import POSE, record_motion
from romnav.observe.gait import GAIT
from romnav.observe.state import PERIOD
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings
from romnav.world.atlas import Atlas
from romnav.world.graph import Graphs, nearest_node
from romnav.world.scene import LEVEL

TICKS = round(PERIOD / g1.CONTROL_PERIOD)


class Humanoid:
    def __init__(
        self,
        atlas: Atlas,
        count: int,
        rng: np.random.Generator,
        walker: Locomotion,
        physics: PhysicsSettings,
        library: GaitLibrary | None = None,
        legs: Legs | None = None,
    ) -> None:
        """With a `library`, robots that start on or near a flight are in mid-stride. `legs` replace the walker's."""
        self.poses = self.sensed = np.zeros(count, POSE)
        self.legs = legs or walker.legs([scene.shapes for scene in atlas.scenes], count, physics, rng)
        self.watch: Callable[[np.ndarray], None] = lambda robots: None  # called after every control period
        self._atlas, self._walker, self._library, self._rng = atlas, walker, library, rng

    def place(self, which: np.ndarray, episodes: np.ndarray) -> np.ndarray:
        atlas, poses = self._atlas, self.poses
        starts = atlas.graphs.first_node[episodes["scene"]] + episodes["start"]
        feet = atlas.graphs.nodes["position"][starts]
        states, gaits, placed = (
            standing(feet, episodes["yaw"]),
            np.zeros(len(which), GAIT),
            atlas.standing_room[starts],
        )
        if self._library:
            for index in np.flatnonzero(atlas.near_flight[starts]):
                scene, _, yaw, _ = episodes[index]
                if stride := self._library.fit(atlas.solids, scene, feet[index], yaw, self._rng):
                    (states[index], gaits[index]), placed[index] = stride, True
        self.legs.place(which, episodes["scene"], states, gaits)
        poses[which] = 0
        poses["scene"][which], poses["node"][which] = episodes["scene"], episodes["start"]
        _follow(poses, self.legs.robots, which, atlas.graphs)
        poses["velocity"][which] = 0
        return which[~placed]

    def move(self, commands: np.ndarray, active: np.ndarray) -> None:
        legs, poses = self.legs, self.poses
        collided = np.zeros(len(poses), bool)
        for _ in range(TICKS):
            collided |= self._tick(commands, active)
            poses["fallen"] |= legs.fallen()
            self.watch(legs.robots)
        poses["collided"] = collided
        _follow(poses, legs.robots, active, self._atlas.graphs)

    def _tick(self, commands: np.ndarray, active: np.ndarray) -> np.ndarray:
        """One control period. Returns which robots collided in it."""
        self.legs.walk(self._walker, commands, active)
        return self.legs.robots["collided"]


@kernel
def _follow(poses: np.ndarray, robots: np.ndarray, active: np.ndarray, graphs: Graphs) -> None:
    for i in active:
        pose, robot = poses[i], robots[i]
        x, y, z = robot.position_w
        record_motion(pose, (x, y, z - g1.PELVIS_HEIGHT), yaw_of(robot.quat))
        pose.torso_position[:], pose.torso_quat[:] = robot.torso_position_w, robot.torso_quat
        pose.stride[:] = (robot.joint_angle - g1.REST)[: g1.LEG_JOINTS]
        node = nearest_node(graphs, pose.scene, pose.feet, 3, LEVEL)
        pose.node = node if node >= 0 else pose.node
