"""Simulated G1s as the walker meets them: noisy readings come out, and actions go in."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from romnav.core.errors import RomnavError
from romnav.core.frames import turn, yaw_of
from romnav.core.jit import helper, in_parallel, kernel
from romnav.core.seeds import streams, uniform
from romnav.observe.foothold import LANE
from romnav.observe.gait import (
    AHEAD,
    ALONG_FOOT,
    ASIDE,
    GAIT,
    GROUND,
    apply_action,
    observation,
    observe_gait,
    plan_foothold,
    swing_offset,
    swing_side,
    take_command,
)
from romnav.robot import g1
from romnav.robot.engines import make_physics
from romnav.robot.physics import Build
from romnav.robot.settings import PhysicsSettings
from romnav.world.solids import Solids, gather_solids, height_below

MAP_CEILING = 0.1  # m above the pelvis. Nothing higher is mapped, so the map is of the robot's own storey.
MAP_DRIFT = (0.015, 0.015, 0.01)  # m, the largest offset of a robot's map in x, y and z
MAP_BLUR, MAP_BLUR_LIMIT = 0.029, 0.25  # m to each side of a sample, and the most height that blurs across
MAP_NOISE = 0.01  # m, the half-width of each height's uniform noise
BLURRED, SHARP = 0, 1  # The walker sees the first map; the second is for its rewards.

NOISE = {  # half-widths, uniform
    "spin": 0.1,
    "gravity": 0.02,
    "joint_angle": 0.01,
    "joint_speed": 0.5,
    "soles": 0.005,
    "around": MAP_NOISE,
    "under_foot": MAP_NOISE,
}


class Legs:
    def __init__(
        self, scenes: Sequence[np.ndarray], count: int, physics: PhysicsSettings, rng: np.random.Generator, driven: int
    ) -> None:
        """Actions are for the first `driven` joints. The others' motors hold them at rest."""
        if driven > physics.joints:
            raise RomnavError(f"a walker that drives {driven} joints cannot run on the {physics.joints}-joint model")
        self.driven, self._noise = driven, np.zeros(1, observation(driven))
        self._noise[list(NOISE)] = tuple(NOISE.values())
        self.physics = make_physics(scenes, count, physics)
        self.robots = self.physics.robots
        self.solids = gather_solids(scenes)
        self.scene = np.zeros(count, np.int64)
        self.gaits = np.zeros(count, GAIT)
        self.ground = np.zeros((count, 2), GROUND)  # both elevation maps, sampled one control period ago
        self.action_change = np.zeros(count)
        self._everyone = np.arange(count)
        self._drift = np.zeros((count, 3))
        self._targets = np.zeros((count, driven))
        self._rng, self._streams = rng, streams(rng, count)

    def place(
        self,
        which: np.ndarray,
        scenes: np.ndarray,
        states: np.ndarray,
        gaits: np.ndarray | None = None,
        builds: Sequence[Build] | None = None,
    ) -> None:
        self.physics.place(which, scenes, states, builds)
        self.scene[which] = scenes
        self.gaits[which] = 0 if gaits is None else gaits
        self._drift[which] = self._rng.uniform(-1, 1, (len(which), 3)) * MAP_DRIFT
        _map_some(which, self.ground, self.robots, self.solids, self.scene, self._drift)

    def observe(self, commands: np.ndarray, active: np.ndarray | None = None) -> np.ndarray:
        """A new float32 row for each robot, or for each that is listed in `active`. Call it once before each `act`."""
        which = self._everyone if active is None else active
        seen = np.empty(len(which), self._noise.dtype)
        flat, noise = seen.view(np.float32).reshape(len(seen), -1), self._noise.view(np.float32)
        state = self.robots, self.gaits, self.ground, self.solids, self.scene, self._drift, self._streams
        in_parallel(_observe, len(seen), which, seen, flat, noise, commands, *state)
        return flat

    def act(self, actions: np.ndarray, active: np.ndarray | None = None) -> None:
        """Advance one control period, with a row of `actions` for each row that was observed."""
        _act(self._everyone if active is None else active, self._targets, self.gaits, actions, self.action_change)
        self.physics.step(self._targets, active)

    def walk(
        self, walker: Callable[[np.ndarray], np.ndarray], commands: np.ndarray, active: np.ndarray | None = None
    ) -> None:
        self.act(walker(self.observe(commands, active)), active)

    def fallen(self) -> np.ndarray:
        return _fallen(self.robots)


@helper
def _blurred(
    solids: Solids, scene: int, x: float, y: float, along: tuple[float, float], ceiling: float
) -> tuple[float, float]:
    """The height at a point, and its mean with those a little way to both sides, which tells where an edge is."""
    exact = height_below(solids, scene, x, y, ceiling)
    blurred = exact
    for side in (-1, 1):
        beside = height_below(solids, scene, x + side * along[0], y + side * along[1], ceiling)
        blurred += min(max(beside - exact, -MAP_BLUR_LIMIT), MAP_BLUR_LIMIT) / 3
    return exact, blurred


@helper
def _map(ground: np.ndarray, robot: Any, solids: Solids, scene: int, drift: np.ndarray) -> None:
    ceiling, sharp, blurred = robot.position_w[2] + MAP_CEILING, ground[SHARP], ground[BLURRED]
    cos, sin = turn(1.0, 0.0, yaw_of(robot.quat))
    for row in range(len(ASIDE)):
        for point in range(len(AHEAD)):
            x = robot.position_w[0] + drift[0] + cos * AHEAD[point] - sin * ASIDE[row]
            y = robot.position_w[1] + drift[1] + sin * AHEAD[point] + cos * ASIDE[row]
            exact, mean = _blurred(solids, scene, x, y, (MAP_BLUR * cos, MAP_BLUR * sin), ceiling)
            sharp.around[row, point], blurred.around[row, point] = exact, mean + drift[2]
    for foot in range(2):
        cos, sin = turn(1.0, 0.0, yaw_of(robot.sole_quat[foot]))
        for point in range(len(ALONG_FOOT)):
            x = robot.sole_position_w[foot, 0] + drift[0] + cos * ALONG_FOOT[point]
            y = robot.sole_position_w[foot, 1] + drift[1] + sin * ALONG_FOOT[point]
            exact, mean = _blurred(solids, scene, x, y, (MAP_BLUR * cos, MAP_BLUR * sin), ceiling)
            sharp.under_foot[foot, point], blurred.under_foot[foot, point] = exact, mean + drift[2]


@helper
def _map_lane(
    lane: np.ndarray, robot: Any, gait: Any, solids: Solids, scene: int, drift: np.ndarray, stream: np.ndarray
) -> None:
    cos, sin = turn(1.0, 0.0, yaw_of(robot.quat))
    swinging, offset = robot.sole_position_w[swing_side(gait)], swing_offset(robot, gait)
    ceiling, level = robot.position_w[2] + MAP_CEILING, robot.sole_position_w[1 - swing_side(gait), 2] - drift[2]
    for point in range(len(LANE)):
        ahead = LANE[point] - offset
        x, y = swinging[0] + drift[0] + cos * ahead, swinging[1] + drift[1] + sin * ahead
        lane[point] = height_below(solids, scene, x, y, ceiling) - level + uniform(stream, -MAP_NOISE, MAP_NOISE)


@kernel
def _map_some(
    which: np.ndarray, ground: np.ndarray, robots: np.ndarray, solids: Solids, scene: np.ndarray, drift: np.ndarray
) -> None:
    for i in which:
        _map(ground[i], robots[i], solids, scene[i], drift[i])


@kernel
def _observe(
    first: int,
    last: int,
    which: np.ndarray,
    seen: np.ndarray,
    flat: np.ndarray,
    noise: np.ndarray,
    commands: np.ndarray,
    robots: np.ndarray,
    gaits: np.ndarray,
    ground: np.ndarray,
    solids: Solids,
    scene: np.ndarray,
    drift: np.ndarray,
    random: np.ndarray,
) -> None:
    lane = np.empty(len(LANE))
    for row in range(first, last):
        i = which[row]
        stream = random[i]
        take_command(gaits[i], commands[i])
        _map_lane(lane, robots[i], gaits[i], solids, scene[i], drift[i], stream)
        plan_foothold(gaits[i], robots[i], lane, commands[i])
        observe_gait(seen[row], robots[i], gaits[i], ground[i, BLURRED], commands[i])
        for index in range(len(noise)):
            flat[row, index] += uniform(stream, -noise[index], noise[index])
        _map(ground[i], robots[i], solids, scene[i], drift[i])


@kernel
def _act(which: np.ndarray, targets: np.ndarray, gaits: np.ndarray, actions: np.ndarray, change: np.ndarray) -> None:
    for row, i in enumerate(which):
        change[i] = apply_action(targets[i], gaits[i], actions[row], 1.0)


@kernel
def _fallen(robots: np.ndarray) -> np.ndarray:
    return np.array([g1.has_fallen(robot) for robot in robots])
