"""The walker's training environment: cross a flight or roam a yard, following the pilot's commands."""

import math
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.frames import turn, yaw_of
from romnav.core.jit import helper, kernel
from romnav.core.seeds import streams
from romnav.locomotion.curriculum import DOWN, ROAM, UP, Curriculum
from romnav.locomotion.legs import SHARP, Legs
from romnav.locomotion.pilot import PILOT, TICKS_PER_COMMAND, has_finished, next_command
from romnav.locomotion.rewards import TERMS, score, velocity_error
from romnav.locomotion.training_settings import WalkerTraining
from romnav.observe.gait import GAIT, swing_side
from romnav.robot import g1
from romnav.robot.physics import Build, standing

LAG_LIMIT = 1.0  # m behind the commands. Without it, standing in front of steep stairs pays.
PUSH_CHANCE = 0.004  # per tick
PRIVILEGED = np.dtype(  # only the critic sees these
    [
        ("velocity", "f4", (3, 3)),  # of the swinging sole, the standing sole and the pelvis
        ("load", "f4", 2),
        ("shear", "f4", 2),
        ("collided", "f4"),
        ("lag", "f4"),
    ]
)
EPISODE = np.dtype([("ticks", "i8"), ("lag", "f8"), ("yaw_rate", "f8"), ("end", "i8")])
# Falls are rare in a good walker, and teach the most. So a robot that falls may go back a little and try again.
MOMENT = np.dtype([("robot", g1.STATE), ("gait", GAIT), ("pilot", PILOT), ("episode", EPISODE)], align=True)
MOMENT_TICKS = 60  # between stored moments; a retry starts from the last but one


class End(IntEnum):
    NOT_YET = 0
    FELL = 1
    LAGGED = 2
    FINISHED = 3
    TIMED_OUT = 4


class WalkerEnv:
    episode_ticks, retry_chance = 700, 0.75

    def __init__(
        self,
        legs: Legs,
        teacher: Curriculum,
        weights: Iterable[tuple[str, float]],
        fall_penalty: float,
        push_speed: float,
        rng: np.random.Generator,
    ) -> None:
        """`legs` know the teacher's courses. `weights` are those of the reward's terms, in their order."""
        self.legs, self._teacher, self._rng, count = legs, teacher, rng, len(legs.robots)
        self._fall_penalty, self._push_speed = fall_penalty, push_speed
        self.num_actions, self.curriculum = legs.driven, teacher.levels
        self.commands = np.zeros((count, 3))
        self._pilots, self._episodes = np.zeros(count, PILOT), np.zeros(count, EPISODE)
        self._moments = np.zeros((count, 2), MOMENT)
        self._weights = dict(weights)
        self._streams = streams(rng, count)
        self._reset(np.arange(count))
        self._observations = self._observe()

    def get_observations(self) -> TensorDict:
        return self._observations

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]:
        count, log = len(actions), dict[str, np.ndarray]()
        self.legs.physics.push(self._pushes())
        self.legs.act(actions.numpy())
        weighted = self._judge(log) * np.array([*self._weights.values()], np.float32)
        end, direction = self._episodes["end"].copy(), self._pilots["direction"]
        # Clipped at zero, so that ending an episode is never a relief.
        rewards = weighted.sum(axis=1).clip(0) * g1.CONTROL_PERIOD - self._fall_penalty * (end == End.FELL)
        ended = np.flatnonzero(end)
        means = weighted.mean(axis=0)[:, None]
        log |= {f"reward/{name}": mean for name, mean in zip(self._weights, means, strict=True)}
        for name, way in (("up", UP), ("down", DOWN), ("roam", ROAM)):
            log[f"falls/{name}"] = end[ended[direction[ended] == way]] == End.FELL
        log["lagged"] = end[ended] == End.LAGGED
        log["level/up"], log["level/down"] = self.curriculum[ended].T
        retry = (end == End.FELL) & (self._rng.random(count) < self.retry_chance)
        self._remember(np.flatnonzero(self._memorable() & (end == End.NOT_YET)))
        if retry.any():
            self._go_back(np.flatnonzero(retry))
        if len(over := ended[~retry[ended]]):
            self._teacher.record(over, direction[over], end[over] == End.FINISHED, end[over] <= End.LAGGED)
            self._reset(over)
        self._observations = self._observe()
        extras = {"time_outs": torch.from_numpy(end >= End.FINISHED), "log": log}
        return self._observations, torch.from_numpy(np.float32(rewards)), torch.from_numpy(end > 0), extras

    def _pushes(self) -> np.ndarray:
        pushed = self._rng.random((len(self.commands), 1)) < PUSH_CHANCE
        return pushed * self._rng.uniform(-1, 1, (len(pushed), 2)) * self._push_speed

    def _builds(self, which: np.ndarray) -> list[Build]:
        return [_random_build(self._rng) for _ in which]

    def _memorable(self) -> np.ndarray:
        return self._episodes["ticks"] % MOMENT_TICKS == 0

    def _look(self) -> dict[str, np.ndarray]:
        return {"walker": self.legs.observe(self.commands)}

    def _judge(self, log: dict[str, np.ndarray], commands: np.ndarray | None = None) -> np.ndarray:
        """The reward's terms, [robots, terms], for following `commands` or the pilots'. It also ends episodes."""
        legs, terms = self.legs, np.empty(len(self.commands), TERMS)
        state = legs.robots, legs.gaits, legs.ground, legs.action_change
        followed = self.commands if commands is None else commands
        _judge(terms, self._episodes, self._pilots, followed, *state, self.episode_ticks)
        return terms.view(np.float32).reshape(len(terms), -1)

    def _observe(self) -> TensorDict:
        legs, count = self.legs, len(self.commands)
        _command(self.commands, self._pilots, self._episodes, legs.robots, self._streams)
        privileged = np.empty(count, PRIVILEGED)
        groups = self._look() | {"privileged": privileged.view(np.float32).reshape(count, -1)}
        _reveal(privileged, legs.robots, legs.gaits, self._episodes)
        return TensorDict({name: torch.from_numpy(group) for name, group in groups.items()}, [count])

    def _reset(self, which: np.ndarray) -> None:
        self._episodes[which], self._pilots[which] = 0, 0
        starts = [self._teacher.assign(robot, self._pilots[robot]) for robot in which]
        scenes, feet, yaw = map(np.array, zip(*starts, strict=True))
        self.legs.place(which, scenes, standing(feet, yaw), builds=self._builds(which))
        for _ in range(2):  # both moments
            self._remember(which)

    def _remember(self, which: np.ndarray) -> None:
        self._moments[which, 0] = self._moments[which, 1]
        parts = self.legs.robots, self.legs.gaits, self._pilots, self._episodes
        for name, part in zip(MOMENT.names or (), parts, strict=True):
            self._moments[name][which, 1] = part[which]

    def _go_back(self, which: np.ndarray) -> None:
        self._moments[which, 1] = moments = self._moments[which, 0]
        self._pilots[which], self._episodes[which] = moments["pilot"], moments["episode"]
        self.legs.place(which, self.legs.scene[which], moments["robot"], moments["gait"], self._builds(which))


def walker_env(settings: WalkerTraining, count: int, rng: np.random.Generator) -> WalkerEnv:
    teacher = Curriculum(count, settings.courses_per_level, rng)
    legs = Legs([course.shapes for course in teacher.courses], count, settings.physics, rng, settings.driven)
    return WalkerEnv(legs, teacher, settings.rewards, settings.fall_penalty, settings.push_speed, rng)


def _random_build(rng: np.random.Generator) -> Build:
    return Build(
        friction=rng.uniform(0.6, 1.2),
        payload=rng.uniform(-1.5, 2.5),
        gain=rng.uniform(0.9, 1.1),
        imbalance=rng.uniform(-0.015, 0.015),
        latency=0.01 * rng.random() ** 2,
    )


@kernel
def _command(
    commands: np.ndarray, pilots: np.ndarray, episodes: np.ndarray, robots: np.ndarray, random: np.ndarray
) -> None:
    for i in range(len(robots)):
        if episodes[i].ticks % TICKS_PER_COMMAND == 0:
            next_command(commands[i], pilots[i], robots[i], random[i])


@helper
def _ending(episode: Any, pilot: Any, robot: Any, most_ticks: int) -> End:
    if g1.has_fallen(robot):
        return End.FELL
    if pilot.direction != ROAM and episode.lag > LAG_LIMIT:
        return End.LAGGED
    if has_finished(pilot, robot):
        return End.FINISHED
    return End.TIMED_OUT if episode.ticks >= most_ticks else End.NOT_YET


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
    most_ticks: int,
) -> None:
    for i in range(len(robots)):
        episode, robot = episodes[i], robots[i]
        episode.yaw_rate += 0.15 * (robot.spin_b[2] - episode.yaw_rate)  # smoothed: the pelvis twists each step
        score(terms[i], robot, gaits[i], ground[i, SHARP], commands[i], episode.yaw_rate, action_change[i])
        behind = 0.0 if robot.collided else velocity_error(robot, gaits[i], ground[i, SHARP], commands[i])[0]
        episode.lag += (behind - episode.lag / 3.0) * g1.CONTROL_PERIOD  # forgets over 3 s
        episode.ticks += 1
        episode.end = _ending(episode, pilots[i], robot, most_ticks).value


@kernel
def _reveal(privileged: np.ndarray, robots: np.ndarray, gaits: np.ndarray, episodes: np.ndarray) -> None:
    """Velocities and contacts, mirrored as the actor's observation is."""
    for i in range(len(robots)):
        seen, robot, side, yaw = privileged[i], robots[i], swing_side(gaits[i]), yaw_of(robots[i].quat)
        for part in range(3):
            velocity = robot.velocity_w[:] if part == 2 else robot.sole_velocity_w[part ^ side]
            forward, left = turn(velocity[0], velocity[1], -yaw)
            seen.velocity[part][:] = forward, left * (1 - 2 * side), velocity[2]
        for foot in range(2):
            force = robot.foot_force_w[foot ^ side] / 300  # about the robot's weight
            seen.load[foot], seen.shear[foot] = math.tanh(force[2]), math.tanh(math.hypot(force[0], force[1]))
        seen.collided, seen.lag = robot.collided, episodes[i].lag
