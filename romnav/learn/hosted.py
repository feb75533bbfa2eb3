"""An environment that steps on the CPU, as a learner on any device sees it."""

from typing import Any

import torch
from tensordict import TensorDict

from romnav.learn.loop import Environment


class HostedEnvironment:
    def __init__(self, env: Environment, device: str) -> None:
        self._env, self._device, self.num_actions, self.curriculum = env, device, env.num_actions, env.curriculum

    def get_observations(self) -> TensorDict:
        return self._env.get_observations().to(self._device)

    def step(self, actions: torch.Tensor) -> tuple[TensorDict, torch.Tensor, torch.Tensor, dict[str, Any]]:
        (observations, rewards, dones, extras), device = self._env.step(actions.cpu()), self._device
        extras = {name: value.to(device) if torch.is_tensor(value) else value for name, value in extras.items()}
        return observations.to(device), rewards.to(device), dones.to(device), extras
