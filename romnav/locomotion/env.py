"""The walker's training environment: cross a flight or roam a yard, following the pilot's commands."""

import math
from enum import IntEnum
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.frames import turn, yaw_of
from romnav.core.jit import helper, kernel
from romnav.core.seeds import generator, streams
from romnav.locomotion.courses import LEVELS, random_course, yard
from romnav.locomotion.legs import Legs
from romnav.locomotion.pilot import PILOT, TICKS_PER_COMMAND, next_command
from romnav.locomotion.rewards import TERMS, score, velocity_error
from romnav.locomotion.training_settings import WalkerTraining
from romnav.observe.gait import swing_side
from romnav.robot import g1
from romnav.robot.physics import Build, standing

EPISODE_TICKS = 700
LAG_LIMIT = 0.7  # m behind the commands. Without it, standing in front of steep stairs pays.
DEMOTION = 0.45
PUSH_CHANCE = 0.004  # per tick
UP, DOWN, ROAM = 1, -1, 0
PRIVILEGED = 15  # numbers that only the critic sees
EPISODE = np.dtype([("ticks", "i8"), ("lag", "f8"), ("yaw_rate", "f8"), ("end", "i8")])


class End(IntEnum):
    NOT_YET = 0
    FELL = 1
    LAGGED = 2
    FINISHED = 3
    TIMED_OUT = 4


class WalkerEnv:
    num_actions = g1.LEG_JOINTS

    def __init__(self, settings: WalkerTraining) -> None:
        self.settings, count = settings, settings.ppo.robots
        self._rng = rng = generator(settings.seed, "walker")
        per_level = range(settings.courses_per_level)
        self.courses = [random_course(rng, level) for level in range(LEVELS) for _ in per_level]
        self.courses += [yard(rng, obstacles=int(rng.choice([0, 6, 6, 6]))) for _ in per_level]  # as one more level
        self.legs = Legs([course.shapes for course in self.courses], count, settings.physics, rng)
        self.curriculum = np.zeros((count, 2), np.int64)  # each robot's level going up, and going down
        self.commands = np.zeros((count, 3))
        self._pilots, self._episodes = np.zeros(count, PILOT), np.zeros(count, EPISODE)
        self._weights = np.array([weight for _, weight in settings.rewards], np.float32)
        self._streams = streams(rng, count)
        self._reset(np.arange(count))
        self._observations = self._observe()

    def get_observations(self) -> TensorDict:
        return self._observations

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]:
        legs, count = self.legs, len(actions)
        pushed = self._rng.random((count, 1)) < PUSH_CHANCE
        legs.physics.push(pushed * self._rng.uniform(-1, 1, (count, 2)) * self.settings.push_speed)
        legs.act(actions.numpy())
        terms = np.empty(count, TERMS)
        state = legs.robots, legs.gaits, legs.ground, legs.action_change
        _judge(terms, self._episodes, self._pilots, self.commands, *state)

        weighted = terms.view(np.float32).reshape(count, -1) * self._weights
        end, direction = self._episodes["end"].copy(), self._pilots["direction"]
        # Clipped at zero, so that ending an episode is never a relief.
        rewards = weighted.sum(axis=1).clip(0) * g1.CONTROL_PERIOD - self.settings.fall_penalty * (end == End.FELL)
        ended = np.flatnonzero(end)
        means = weighted.mean(axis=0)[:, None]
        log = {f"reward/{name}": mean for name, mean in zip(TERMS.names or (), means, strict=True)}
        for name, way in (("up", UP), ("down", DOWN), ("roam", ROAM)):
            log[f"falls/{name}"] = end[ended[direction[ended] == way]] == End.FELL
        log["lagged"] = end[ended] == End.LAGGED
        log["level/up"], log["level/down"] = self.curriculum[ended].T
        if len(ended):
            self._promote(ended)
            self._reset(ended)
        self._observations = self._observe()
        extras = {"time_outs": torch.from_numpy(end >= End.FINISHED), "log": log}
        return self._observations, torch.from_numpy(np.float32(rewards)), torch.from_numpy(end > 0), extras

    def _observe(self) -> TensorDict:
        legs, count = self.legs, len(self.commands)
        _command(self.commands, self._pilots, self._episodes, legs.robots, self._streams)
        seen, privileged = legs.observe(self.commands), np.empty((count, PRIVILEGED), np.float32)
        _reveal(privileged, legs.robots, legs.gaits, self._episodes)
        return TensorDict({"walker": torch.from_numpy(seen), "privileged": torch.from_numpy(privileged)}, [count])

    def _promote(self, ended: np.ndarray) -> None:
        crossing = ended[self._pilots["direction"][ended] != ROAM]
        end, way = self._episodes["end"][crossing], np.int64(self._pilots["direction"][crossing] == DOWN)
        # Pushes and walls fell robots at any level, so a failure demotes only now and then.
        change = np.int64(end == End.FINISHED) - (end <= End.LAGGED) * (self._rng.random(len(end)) < DEMOTION)
        self.curriculum[crossing, way] = (self.curriculum[crossing, way] + change).clip(0, LEVELS - 1)

    def _reset(self, which: np.ndarray) -> None:
        rng = self._rng
        scenes, feet, yaw = map(np.array, zip(*map(self._assign, which), strict=True))
        builds = [Build(rng.uniform(0.6, 1.2), rng.uniform(-1.5, 2.5), rng.uniform(0.9, 1.1)) for _ in which]
        self.legs.place(which, scenes, standing(feet, yaw), builds=builds)
        self._episodes[which] = 0

    def _assign(self, robot: int) -> tuple[int, tuple[float, float, float], float]:
        """Give the robot's pilot a task. Returns its course, and the floor point and yaw at which it starts."""
        rng, draw = self._rng, self._rng.random(3)
        direction = UP if draw[0] < 0.28 else DOWN if draw[0] < 0.92 else ROAM
        level = LEVELS if direction == ROAM else self.curriculum[robot, int(direction == DOWN)]
        if level == LEVELS - 1:  # keep practising the rises that buildings really have
            level -= rng.choice([0, 0, 1, 1, 2, 3, 4])
        scene = int((level + rng.random()) * self.settings.courses_per_level)
        course = self.courses[scene]
        jitter = rng.uniform(0, 0.25) * (draw[1] < 0.7)
        if direction == ROAM:
            self._pilots[robot] = ROAM, 0, 0, 0, jitter, 1.0, 0, 0
            return scene, (0, 0, 0), rng.uniform(-np.pi, np.pi)

        start, lane = rng.uniform(-1, 1, 2) * min(course.width / 2 - 0.35, 1.2)
        if direction == UP and course.width < 3 and rng.random() < 0.25:  # from beside the flight's mouth
            start = np.copysign(course.width / 2 + rng.uniform(-0.3, 0.3), start)
        gap = rng.uniform(0.3, 0.9)
        feet = (-gap, start, 0.0) if direction == UP else (course.length + gap, start, course.height)
        finish = course.length + 0.4 if direction == UP else -1.0
        speed = min(rng.uniform(0.3, 1.4), 1.0)
        self._pilots[robot] = direction, finish, lane, speed, jitter, 0.025 * course.safe_sides, 0, 0
        return scene, feet, np.pi * (direction == DOWN) + rng.uniform(-1, 1) * (0.6 if draw[2] < 0.7 else 2.0)


@kernel
def _command(
    commands: np.ndarray, pilots: np.ndarray, episodes: np.ndarray, robots: np.ndarray, random: np.ndarray
) -> None:
    for i in range(len(robots)):
        if episodes[i].ticks % TICKS_PER_COMMAND == 0:
            next_command(commands[i], pilots[i], robots[i], random[i])


@helper
def _ending(episode: Any, pilot: Any, robot: Any) -> End:
    if g1.has_fallen(robot):
        return End.FELL
    if pilot.direction != ROAM and episode.lag > LAG_LIMIT:
        return End.LAGGED
    if pilot.direction * (robot.position_w[0] - pilot.finish) > 0:
        return End.FINISHED
    return End.TIMED_OUT if episode.ticks >= EPISODE_TICKS else End.NOT_YET


@kernel
def _judge(
    terms: np.ndarray,
    episodes: np.ndarray,
    pilots: np.ndarray,
    commands: np.ndarray,
    robots: np.ndarray,
    gaits: np.ndarray,
    ground: np.ndarray,
    action_change: np.ndarray,
) -> None:
    for i in range(len(robots)):
        episode, robot = episodes[i], robots[i]
        episode.yaw_rate += 0.15 * (robot.spin_b[2] - episode.yaw_rate)  # smoothed: the pelvis twists each step
        score(terms[i], robot, gaits[i], ground[i], commands[i], episode.yaw_rate, action_change[i])
        behind = 0.0 if robot.collided else velocity_error(robot, ground[i], commands[i])[0]
        episode.lag += (behind - episode.lag / 3.0) * g1.CONTROL_PERIOD  # forgets over 3 s
        episode.ticks += 1
        episode.end = _ending(episode, pilots[i], robot).value


@kernel
def _reveal(privileged: np.ndarray, robots: np.ndarray, gaits: np.ndarray, episodes: np.ndarray) -> None:
    """Velocities and contacts, mirrored as the actor's observation is."""
    for i in range(len(robots)):
        robot, side, yaw = robots[i], swing_side(gaits[i]), yaw_of(robots[i].quat)
        for part in range(3):
            velocity = robot.velocity_w[:] if part == 2 else robot.sole_velocity_w[part ^ side]
            forward, left = turn(velocity[0], velocity[1], -yaw)
            privileged[i, 3 * part : 3 * part + 3] = forward, left * (1 - 2 * side), velocity[2]
        for foot in range(2):
            force = robot.foot_force_w[foot ^ side]
            privileged[i, 9 + foot] = math.tanh(force[2] / 300)
            privileged[i, 11 + foot] = math.tanh(math.hypot(force[0], force[1]) / 300)
        privileged[i, 13], privileged[i, 14] = robot.collided, episodes[i].lag
