"""The deployed runtime in the simulator, on frames as a robot's drivers give them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from romnav.core.jit import in_parallel
from romnav.core.seeds import streams
from romnav.deploy.navigator import Navigator
from romnav.evaluate.navigation import MakeBody
from romnav.navigation.eyes import DROPOUT
from romnav.navigation.humanoid import Humanoid
from romnav.observe.state import PERIOD
from romnav.sensors.rays import points_of
from romnav.sensors.rig import MASKS, build_rig
from romnav.sensors.settings import LidarSettings, RigSettings, SensorSettings
from romnav.world.atlas import Atlas

# Each frame keeps a random quarter of the LiDAR's rays: 20,000, less those that the head blocks or that meet nothing.
RIG = RigSettings(
    lidar=LidarSettings(rows=120, columns=512, max_range=40), depth=SensorSettings(rows=72, columns=128, max_range=9)
)


class Readings(NamedTuple):
    """As `Navigator.step` takes them."""

    points: np.ndarray
    depth: np.ndarray
    odometry: np.ndarray


class Drivers:
    """A sparse, unordered cloud, a noisy depth image, and true odometry."""

    def __init__(self, body: Humanoid, atlas: Atlas, rng: np.random.Generator) -> None:
        self._body, self._solids, self._rig, count = body, atlas.solids, build_rig(RIG), len(body.poses)
        self._masks, self._random = rng.integers(MASKS, size=count), streams(rng, count)
        self._shufflers = rng.spawn(count)

    def read(self, robot: int) -> Readings:
        pose, state, images = self._body.poses[robot, None], self._body.legs.robots[robot], {}
        for name, sensor in self._rig.items():
            exact = sensor.capture(self._solids, pose["scene"], pose["torso_position"], pose["torso_quat"]).ranges
            images[name] = sensor.spoil(exact, self._masks[robot, None], np.array([DROPOUT]), self._random[robot, None])
        points = points_of(images["lidar"][0], self._rig["lidar"].rays, np.zeros(3), np.eye(3))
        return Readings(
            points.take(self._shufflers[robot].permutation(len(points)), axis=0),
            images["depth"][0] * self._rig["depth"].rays[..., 0],
            np.concatenate([state["position_w"], state["quat"]]),
        )


class Piloted:
    """A body whose own navigators choose its commands, and its stop. It heeds no others."""

    def __init__(
        self,
        make_body: MakeBody,
        navigator: Callable[[], Navigator],
        atlas: Atlas,
        count: int,
        rng: np.random.Generator,
    ) -> None:
        body = make_body(atlas, count, rng)
        assert isinstance(body, Humanoid)
        self.poses, self.sensed, self._body, self._graphs = body.poses, body.sensed, body, atlas.graphs
        self._drivers, self._navigators = Drivers(body, atlas, rng), [navigator() for _ in range(count)]
        self._goals, self._time = np.zeros((count, 3)), 0.0

    def place(self, which: np.ndarray, episodes: np.ndarray) -> np.ndarray:
        goals = self._graphs.first_node[episodes["scene"]] + episodes["goal"]
        self._goals[which] = self._graphs.nodes["position"][goals]
        return self._body.place(which, episodes)

    def move(self, commands: np.ndarray, active: np.ndarray) -> None:
        own = np.zeros_like(commands)
        in_parallel(self._decide, len(active), active, own)
        self._body.move(own, active)
        self._time += PERIOD

    def _decide(self, first: int, last: int, active: np.ndarray, commands: np.ndarray) -> None:
        for robot in active[first:last]:
            readings = self._drivers.read(robot)
            commands[robot] = self._navigators[robot].step(*readings, self._goals[robot], self._time).velocity
