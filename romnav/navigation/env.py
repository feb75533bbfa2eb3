"""The navigation task as a training environment: rewards, endings and new episodes."""

from typing import Any

import numpy as np
import torch
from tensordict import TensorDict

from romnav.navigation.actor import BEARINGS
from romnav.navigation.rewards import reward_terms
from romnav.navigation.sampler import Sampler
from romnav.navigation.settings import TaskSettings
from romnav.navigation.task import ACTION_SCALE, ARRIVED, MAP_FACTS, Navigation
from romnav.observe.state import PERIOD
from romnav.world.scene import LEVEL

WAY_FOCUS = 40.0  # 1/rad²: spreads the route's direction over the nearest few of the compass's


class NavigationEnv:
    num_actions = 3
    curriculum = np.zeros(0)
    hold = 1  # periods for which each action is held; two give twice the routes for one look at the world

    def __init__(self, task: Navigation, settings: TaskSettings, rng: np.random.Generator) -> None:
        self.task, self._weights = task, settings.rewards.model_dump()
        self._all, self._last_step = np.arange(len(task.poses)), round(settings.episode_seconds / PERIOD)
        self._sampler = Sampler(task.atlas, len(self._all), settings.sampling, rng)
        self._cross_level = np.zeros(len(self._all), bool)
        self._facts = np.zeros(len(self._all), MAP_FACTS)
        self._restart(self._all)
        self._observe()

    def get_observations(self) -> TensorDict:
        return self._observations

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]:
        task, moving = self.task, np.ones(len(self._all), bool)
        log = {f"reward/{name}": np.zeros(len(moving)) for name in self._weights}
        for _ in range(self.hold):
            earlier_commands, before = task.commands, self._facts
            task.advance(actions.numpy(), np.flatnonzero(moving))
            fallen = task.poses["fallen"].copy()
            arrived = (task.goal_distance() < ARRIVED) & ~fallen
            self._facts, change = task.map_facts(), task.commands - earlier_commands
            for name, term in reward_terms(before, self._facts, task.poses, change, arrived, task.retracing).items():
                log[f"reward/{name}"] += self._weights[name] * term * moving
            moving = ~arrived & ~fallen
        timed_out = (task.steps >= self._last_step) & moving
        rewards = np.sum(list(log.values()), axis=0, dtype=np.float32)

        ended = arrived | fallen | timed_out
        log |= {
            "success/all": arrived[ended],
            "success/same_level": arrived[ended & ~self._cross_level],
            "success/cross_level": arrived[ended & self._cross_level],
            "falls": fallen[ended],
        }
        self._restart(np.flatnonzero(ended))
        self._observe()
        extras = {"time_outs": torch.from_numpy(timed_out), "log": log}
        return self._observations, torch.from_numpy(rewards), torch.from_numpy(ended), extras

    def _restart(self, which: np.ndarray) -> None:
        task, unplaced = self.task, which
        while len(unplaced):
            unplaced = task.begin(unplaced, self._sampler.draw(unplaced))
        self._cross_level[which] = np.abs(task.goals[which, 2] - task.poses["feet"][which, 2]) > LEVEL
        self._facts[which] = task.map_facts(which)

    def _observe(self) -> None:
        facts = self._facts
        self._observations = self.task.observe(self._all)
        cost = facts["cost_to_go"].clip(max=100)
        detour = cost - np.linalg.norm(self.task.goals - self.task.poses["feet"], axis=1)
        privileged = [
            cost / 15 - 1,
            np.log1p(cost) - 2,
            detour / 10,
            facts["look_ahead"],
            np.tanh(2 * facts["clearance"]),
        ]
        self._observations["privileged"] = torch.from_numpy(np.float32(np.column_stack(privileged)))
        self._observations["expert"] = torch.from_numpy(facts["expert"] / ACTION_SCALE)
        bearing = torch.from_numpy(np.arctan2(facts["look_ahead"][:, 1:], facts["look_ahead"][:, :1]))
        self._observations["way"] = (WAY_FOCUS * (BEARINGS - bearing).cos()).softmax(dim=1)
