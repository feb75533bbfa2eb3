"""PPO with a pull towards a guide: L = w·L_PPO + λ·KL(π ‖ guide)."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import torch
from rsl_rl.algorithms import PPO
from tensordict import TensorDict

from romnav.learn import team
from romnav.learn.optimiser import Muon

Guide = Callable[[TensorDict], tuple[torch.Tensor, torch.Tensor]]  # the mean and deviation of its actions


class GuidedPPO(PPO):
    """For a recurrent actor that clears its own memory, so a batch is whole robots' rollouts, with no padding.

    rsl-rl's PPO has no hook for another loss, so this replaces its `update`. The rate does not adapt.
    """

    def __init__(
        self, actor: Any, critic: Any, guide: Guide, also_trains: Sequence[torch.nn.Module] = (), **arguments: Any
    ) -> None:
        super().__init__(actor, critic, **arguments)
        self._networks = torch.nn.ModuleList([actor, critic, *also_trains])
        self.optimizer: Muon = Muon(self._networks, self.learning_rate)
        self.guide, self.weights = guide, {"surrogate": 1.0}  # of the actor's losses, by name
        self._advice = torch.zeros(2, *self.storage.actions.shape, device=self.device)

    def act(self, obs: TensorDict) -> torch.Tensor:
        self._advice[0, self.storage.step], self._advice[1, self.storage.step] = self.guide(obs)
        return super().act(obs)

    def compute_returns(self, obs: TensorDict) -> None:
        self.actor(obs, hidden_state=self.actor.get_hidden_state())  # the critic may read the actor's mind
        super().compute_returns(obs)

    def update(self) -> dict[str, float]:
        self.optimizer.set_rate(self.learning_rate)
        history = defaultdict(list)
        for _ in range(self.num_learning_epochs):
            for robots in torch.randperm(self.storage.num_envs).to(self.device).chunk(self.num_mini_batches):
                losses = self._losses(robots)
                weights = self.weights | {"value": 1.0, "entropy": -self.entropy_coef * self.weights["surrogate"]}
                total = torch.stack([weight * losses[name] for name, weight in weights.items() if weight]).sum()
                self.optimizer.zero_grad()
                total.backward()
                team.average_gradients(self._networks.parameters())
                for network in self._networks:
                    torch.nn.utils.clip_grad_norm_(network.parameters(), self.max_grad_norm)
                self.optimizer.step()
                for name, loss in losses.items():
                    history[name].append(loss.detach())
        self.storage.clear()
        return {name: torch.stack(values).mean().item() for name, values in history.items()}

    def observations_of(self, robots: torch.Tensor) -> TensorDict:
        return self.storage.observations[:, robots]

    def guide_losses(self, observations: TensorDict, divergence: torch.Tensor) -> dict[str, torch.Tensor]:
        """`divergence` is each sample's KL(π ‖ guide)."""
        return {"guide_kl": divergence.mean()}

    def _losses(self, robots: torch.Tensor) -> dict[str, torch.Tensor]:
        stored, actor = self.storage, self.actor
        observations = self.observations_of(robots)
        actor(observations, hidden_state=stored.saved_hidden_state_a[0][0, robots], stochastic_output=True)
        log_ratio = actor.get_output_log_prob(stored.actions[:, robots]) - stored.actions_log_prob[:, robots, 0]
        ratio, advantage = log_ratio.clamp(max=10).exp(), stored.advantages[:, robots, 0]
        clipped = ratio.clamp(1 - self.clip_param, 1 + self.clip_param)
        divergence = actor.get_kl_divergence(actor.output_distribution_params, self._advice[:, :, robots])
        return {
            "surrogate": -torch.minimum(ratio * advantage, clipped * advantage).mean(),
            "value": (self.critic(observations) - stored.returns[:, robots]).square().mean(),
            "entropy": actor.output_entropy.mean(),
            **self.guide_losses(observations, divergence),
            "step_kl": (ratio - 1 - log_ratio).mean().detach(),
        }
