"""The navigation task as a training environment: rewards, endings and new episodes.

With the reduced-order model on a GPU, a step copies nothing to or from the host.
"""

import math
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict

from romnav.core.cuda import array_of, tensor_of
from romnav.core.device import NOBODY, Array
from romnav.core.jit import kernel
from romnav.learn.curves import Among
from romnav.navigation.actor import BEARINGS
from romnav.navigation.rewards import TERMS, add_terms
from romnav.navigation.sampler import Sampler
from romnav.navigation.settings import TaskSettings
from romnav.navigation.task import ACTION_SCALE, ARRIVED, MAP_FACTS, PRIVILEGED_SIZE, Navigation, goal_distance
from romnav.observe.state import PERIOD
from romnav.world.graph import separation
from romnav.world.scene import LEVEL

WAY_FOCUS = 40.0  # 1/rad²: spreads the route's direction over the nearest few of the compass's
ENDING = np.dtype([(name, "?") for name in ("arrived", "fallen", "timed_out", "cross_level")])
LEDGER = np.dtype([("cost_to_go", "f4"), ("cross_level", "?")], align=True)  # before a step


class NavigationEnv:
    num_actions = 3
    curriculum = np.zeros(0)
    hold = 1  # periods for which each action is held; two give twice the routes for one look at the world

    def __init__(self, task: Navigation, settings: TaskSettings, rng: np.random.Generator) -> None:
        device, count, weights = task.device, len(task.everyone), settings.rewards.model_dump()
        self.task, self._last_step = task, round(settings.episode_seconds / PERIOD)
        self._names = [f"reward/{name}" for name in weights]
        self._weights = torch.tensor(list(weights.values()), device=device.torch_device)
        self._bearings = BEARINGS.to(device.torch_device)
        self._sampler = Sampler(task.atlas, count, settings.sampling, rng, device)
        self._facts, self._ledgers = device.zeros(count, MAP_FACTS), device.zeros(count, LEDGER)
        self._restart(task.everyone)

    def get_observations(self) -> TensorDict:
        return self._observations

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]:
        task, device, count = self.task, self.task.device, len(actions)
        terms, endings = device.zeros(count, TERMS), device.zeros(count, ENDING)
        moving, ended = device.empty(count, np.int64), device.empty(count, np.int64)
        tensor_of(moving).copy_(tensor_of(task.everyone))
        for _ in range(self.hold):
            task.advance(array_of(actions, device), moving)
            state = task.consult_map(self._facts, moving), task.body.poses, task.journeys
            device.run(_judge, count, terms, endings, moving, self._ledgers, *state)
        device.run(_end, count, ended, endings, task.journeys, self._last_step)
        self._restart(ended)

        weighted, (arrived, fallen, timed_out, cross_level) = tensor_of(terms) * self._weights, tensor_of(endings).T
        done = arrived | fallen | timed_out
        log = {name: Among(term) for name, term in zip(self._names, weighted.T, strict=True)} | {
            "success/all": Among(arrived, done),
            "success/same_level": Among(arrived, done & ~cross_level),
            "success/cross_level": Among(arrived, done & cross_level),
            "falls": Among(fallen, done),
        }
        return self._observations, weighted.sum(dim=1), done, {"time_outs": timed_out, "log": log}

    def _restart(self, which: Array) -> None:
        """Then observe all robots."""
        task, device, unplaced, count = self.task, self.task.device, which, len(self.task.everyone)
        while len(unplaced):
            unplaced = task.begin(unplaced, self._sampler.draw(unplaced))
        privileged, expert = device.empty((count, PRIVILEGED_SIZE), np.float32), device.empty((count, 3), np.float32)
        bearings = device.empty((count, 1), np.float32)
        state = task.consult_map(self._facts, which), task.body.poses, task.journeys
        device.run(_brief, count, privileged, expert, bearings, self._ledgers, *state)
        way = (WAY_FOCUS * (self._bearings - tensor_of(bearings)).cos()).softmax(dim=1)
        lessons = {"privileged": tensor_of(privileged), "expert": tensor_of(expert), "way": way}
        self._observations = task.observe(task.everyone).update(lessons)


@kernel
def _judge(
    first: int,
    last: int,
    terms: np.ndarray,
    endings: np.ndarray,
    moving: np.ndarray,
    ledgers: np.ndarray,
    facts: np.ndarray,
    poses: np.ndarray,
    journeys: np.ndarray,
) -> None:
    for i in range(first, last):
        if moving[i] != NOBODY:
            ending, ledger, pose = endings[i], ledgers[i], poses[i]
            ending.arrived = goal_distance(pose, journeys[i]) < ARRIVED and not pose.fallen
            ending.fallen, ending.cross_level = pose.fallen, ledger.cross_level
            add_terms(terms[i], ledger.cost_to_go, facts[i], pose, journeys[i], ending.arrived)
            ledger.cost_to_go = facts[i].cost_to_go
            moving[i] = NOBODY if ending.arrived or ending.fallen else i


@kernel
def _end(first: int, last: int, ended: np.ndarray, endings: np.ndarray, journeys: np.ndarray, last_step: int) -> None:
    for i in range(first, last):
        over = endings[i].arrived or endings[i].fallen
        endings[i].timed_out = journeys[i].steps >= last_step and not over
        ended[i] = i if over or endings[i].timed_out else NOBODY


@kernel
def _brief(
    first: int,
    last: int,
    privileged: np.ndarray,
    expert: np.ndarray,
    bearings: np.ndarray,
    ledgers: np.ndarray,
    facts: np.ndarray,
    poses: np.ndarray,
    journeys: np.ndarray,
) -> None:
    """Tell the critic and the losses what the map says, and open the ledgers of new episodes."""
    for i in range(first, last):
        fact, feet, goal, known = facts[i], poses[i].feet, journeys[i].goal, privileged[i]
        if journeys[i].steps == 0:
            ledgers[i].cost_to_go, ledgers[i].cross_level = fact.cost_to_go, abs(goal[2] - feet[2]) > LEVEL
        cost = min(fact.cost_to_go, 100.0)
        known[0], known[1], known[2] = cost / 15 - 1, math.log1p(cost) - 2, (cost - separation(goal, feet)) / 10
        known[3], known[4], known[5] = fact.look_ahead[0], fact.look_ahead[1], math.tanh(2 * fact.clearance)
        bearings[i, 0] = math.atan2(fact.look_ahead[1], fact.look_ahead[0])
        for axis in range(3):
            expert[i, axis] = fact.expert[axis] / ACTION_SCALE[axis]
