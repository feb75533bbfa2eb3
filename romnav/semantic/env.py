"""The walker's environment, with corridors of hazards beside its flights and yards."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.frames import wrap_angle, yaw_of
from romnav.core.jit import helper, kernel
from romnav.locomotion.courses import LEVELS, yard
from romnav.locomotion.curriculum import ROAM, UP, Curriculum
from romnav.locomotion.env import MOMENT_TICKS, End, WalkerEnv
from romnav.locomotion.legs import SHARP
from romnav.observe.gait import STEP_TICKS, swing_side
from romnav.observe.mind import ACTIONS
from romnav.observe.survey import HEIGHT, STANCE, locate
from romnav.observe.terrain import sample_ground
from romnav.robot import g1
from romnav.robot.physics import Build
from romnav.semantic.legs import SurveyingLegs
from romnav.semantic.perturbations import Shoves, perturbed_build
from romnav.semantic.rewards import FOOT_TERMS, TOLERANCES, measure_errors, score_footing, score_hazard
from romnav.semantic.settings import CorridorTask
from romnav.semantic.truth import gap_above
from romnav.world.corridors import LENGTH, START, TERRAINS, WIDTH, Corridor, make_corridor
from romnav.world.hazards import ITEM, Litter, solids_of
from romnav.world.solids import Solids
from romnav.world.strewing import items_along

SPEED = 0.6  # m/s
AIM = LENGTH + 2  # m: the x of the point on the centre line that commands steer for
LEVEL_SHARES = (0.15, 0.3, 0.55)
PUSHIER = 2.5  # times as many pushes as in the benchmark
DENSITY, HALL_HAZARDS = 6, 24  # hazards in a corridor, at any level; and in a hall
BUILDING, HALL = -1, -2  # in place of the index of a terrain
RESTLESS = 0.15  # share of corridors in which the speed is another, and the pilot strays


@helper
def steer_to_far_end(robot: Any, speed: float) -> tuple[float, float, float]:
    error = wrap_angle(math.atan2(-robot.position_w[1], AIM - robot.position_w[0]) - yaw_of(robot.quat))
    return speed, 0.0, g1.within_limits(2 * error, 2)


def in_a_gap(robots: np.ndarray) -> np.ndarray:
    """In a corridor, a foot that has sunk this far is a fall."""
    return robots["sole_position_w"][..., 2].min(axis=1) < -0.25


def _hall(hazards: int, rng: np.random.Generator) -> Corridor:
    """Level ground, strewn along a spiral from the origin."""
    floor, angle = yard(rng, obstacles=0).shapes, np.linspace(0, 1, 500) ** 0.5 * 4 * np.pi
    items = items_along(np.c_[np.cos(angle), np.sin(angle), 0 * angle] * angle[:, None] / 3, floor, hazards, rng)
    return Corridor(np.concatenate([floor, solids_of(items)]), items)


class Corridors(Curriculum):
    """The walker's courses at their top level and halls to roam in, each for a share of episodes; and corridors."""

    def __init__(self, robots: int, task: CorridorTask, hazards: bool, rng: np.random.Generator) -> None:
        super().__init__(robots, task.courses_per_level, rng)
        self.levels[:], self._task, kinds = LEVELS - 1, task, np.arange(task.corridors) % len(TERRAINS)
        halls = [_hall(HALL_HAZARDS * hazards, rng) for _ in range(math.ceil(task.corridors * task.hall_share))]
        made = halls + [
            make_corridor(list(TERRAINS)[kind], rng.choice([1, 2, 3], p=LEVEL_SHARES), rng, DENSITY * hazards)
            for kind in kinds
        ]
        self.terrain = np.r_[np.full(len(self.courses), BUILDING), np.full(len(halls), HALL), kinds]  # by scene
        self.scenes = [course.shapes for course in self.courses] + [place.shapes for place in made]
        self.items = [np.empty(0, ITEM)] * len(self.courses) + [place.items for place in made]

    def record(self, robots: np.ndarray, directions: np.ndarray, finished: np.ndarray, failed: np.ndarray) -> None:
        """Levels stay at the top."""

    def assign(self, robot: int, pilot: Any) -> tuple[int, tuple[float, float, float], float]:
        rng, draw = self._rng, self._rng.random() - self._task.building_share
        if draw < 0:
            return super().assign(robot, pilot)
        if draw < self._task.hall_share:
            pilot["direction"], pilot["detour_chance"], pilot["jitter"] = ROAM, 1.0, rng.uniform(0, 0.1)
            return rng.choice(np.flatnonzero(self.terrain == HALL)), (0, 0, 0), rng.uniform(-np.pi, np.pi)
        pilot["direction"], pilot["length"], pilot["speed"] = UP, LENGTH - 0.6, SPEED
        if rng.random() < RESTLESS:
            pilot["speed"], pilot["detour_chance"] = rng.uniform(0.3, 1.0), 0.02
        start = START + rng.uniform(-0.2, 0.2), rng.uniform(-0.15, 0.15), 0.0
        return rng.choice(np.flatnonzero(self.terrain >= 0)), start, rng.uniform(-0.15, 0.15)


class CorridorEnv(WalkerEnv):
    """Touching a hazard or leaving a corridor ends an episode as a fall does."""

    legs: SurveyingLegs
    _teacher: Corridors
    episode_ticks = 1000

    def __init__(
        self,
        task: CorridorTask,
        count: int,
        hazards: bool,
        rng: np.random.Generator,
        make_legs: Callable[..., SurveyingLegs],
        perturbation: float,
    ) -> None:
        self.perturbation = perturbation  # the largest scale that a new episode may draw
        self._scales, self._shoves = np.zeros(count), Shoves(count, rng, PUSHIER)
        self._remembered, self._stances = np.zeros(count, int), np.zeros(count, STANCE)
        corridors = Corridors(count, task, hazards, rng)
        legs = make_legs(corridors.scenes, count, task.physics, rng, corridors.items)
        super().__init__(legs, corridors, [*task.rewards, *task.foot_rewards], task.fall_penalty, 0.0, rng)
        self.num_actions = ACTIONS

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]:
        """The extras also hold what `AimedPPO` needs."""
        phase = torch.from_numpy(np.int64(self._observed_gaits["tick"] % STEP_TICKS))
        observations, rewards, dones, extras = super().step(actions)
        return observations, rewards, dones, extras | self._landing | {"phase": phase}

    def _pushes(self) -> np.ndarray:
        return self._shoves.next(self._scales)

    def _builds(self, which: np.ndarray) -> list[Build]:
        new = which[self._episodes["ticks"][which] == 0]  # a retry is as hard as what it retries
        self._scales[new] = self.perturbation * self._rng.uniform(-0.2, 1.2, len(new)).clip(0, 1)
        self.legs.perturb(which, self._scales[which])
        self._remembered[which] = self._episodes["ticks"][which]
        return [perturbed_build(scale, self._rng) for scale in self._scales[which]]

    def _go_back(self, which: np.ndarray) -> None:
        undone = self._episodes["ticks"][which] - self._moments["episode"]["ticks"][which, 0]
        self._shoves.rewind(which, undone * g1.CONTROL_PERIOD)
        super()._go_back(which)

    def _memorable(self) -> np.ndarray:
        """Only between steps, where a plan begins."""
        ticks = self._episodes["ticks"]
        due = (ticks - self._remembered >= MOMENT_TICKS - STEP_TICKS) & (self.legs.gaits["tick"] % STEP_TICKS == 0)
        self._remembered[due] = ticks[due]
        return due

    def _look(self) -> dict[str, np.ndarray]:
        legs = self.legs
        _steer(self.commands, self._pilots, legs.robots, self._teacher.terrain[legs.scene] >= 0)
        seen = legs.observe(self.commands)
        self._observed_gaits = legs.gaits.copy()
        return {"seen": seen}

    def _judge(self, log: dict[str, np.ndarray], commands: np.ndarray | None = None) -> np.ndarray:
        legs, terms = self.legs, np.empty(len(self.commands), FOOT_TERMS)
        state = legs.robots, self._observed_gaits, legs.minds, legs.true_anchors, legs.ground, legs.surveys, legs.costs
        errors = np.empty((len(terms), len(TOLERANCES)), np.float32)
        _judge(terms, errors, self._stances, self.commands, *state, legs.scene, legs.solids, legs.litter)
        lands = (legs.gaits["tick"] % STEP_TICKS == 0) & self._observed_gaits["stepping"]
        self._landing = {"errors": torch.from_numpy(errors), "lands": torch.from_numpy(lands)}
        log["miss/ahead"], log["miss/aside"] = np.abs(errors[lands, :2] * TOLERANCES[:2]).T
        walking = super()._judge(log, np.ascontiguousarray(legs.minds["paced"]))
        end, terrain, touched = self._episodes["end"], self._teacher.terrain[legs.scene], legs.touched() >= 0
        astray = (np.abs(legs.robots["position_w"][:, 1]) > WIDTH / 2) | in_a_gap(legs.robots)
        end[touched | (astray & (terrain >= 0))] = End.FELL
        for index, name in (*enumerate(TERRAINS), (BUILDING, "building"), (HALL, "hall")):
            log[f"failures/{name}"] = (end == End.FELL)[terrain == index] * (LENGTH / SPEED / g1.CONTROL_PERIOD)
        log["touched"] = touched[end == End.FELL]
        log["success/all"] = end[(end > 0) & (terrain >= 0)] == End.FINISHED
        return np.hstack([walking, terms.view(np.float32).reshape(len(terms), -1)])


@kernel
def _steer(commands: np.ndarray, pilots: np.ndarray, robots: np.ndarray, in_corridor: np.ndarray) -> None:
    for i in np.flatnonzero(in_corridor):
        if pilots[i].detour_left == 0:
            commands[i] = steer_to_far_end(robots[i], pilots[i].speed)


@kernel
def _judge(
    terms: np.ndarray,
    errors: np.ndarray,
    stances: np.ndarray,
    commands: np.ndarray,
    robots: np.ndarray,
    gaits: np.ndarray,
    minds: np.ndarray,
    anchors: np.ndarray,
    ground: np.ndarray,
    surveys: np.ndarray,
    costs: np.ndarray,
    scene: np.ndarray,
    solids: Solids,
    litter: Litter,
) -> None:
    for i in range(len(robots)):
        locate(stances[i], robots[i], anchors[i])
        sample_ground(ground[i, SHARP], surveys[i, HEIGHT], minds[i].plan, stances[i], anchors[i].position[2])
        score_footing(terms[i], stances[i], gaits[i], minds[i], costs[i], commands[i])
        measure_errors(errors[i], stances[i], gaits[i], minds[i].plan)
        gap = 9.0
        for item in litter.items[litter.first_item[scene[i]] : litter.first_item[scene[i] + 1]]:
            gap = min(gap, gap_above(item, robots[i], swing_side(gaits[i]), solids, scene[i]))
        score_hazard(terms[i], gap, robots[i], gaits[i], commands[i])
