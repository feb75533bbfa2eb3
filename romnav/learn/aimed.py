"""PPO with a second, quiet gradient, for errors that are measured at the end of each cycle of a motion.

Exploration moves a footfall by millimetres, which PPO can hardly tell from all else that moves it. But that effect is
nearly the same for every sample at one phase of the cycle, so a regression over all of them finds it: the Jacobian J
of the errors by the action. Noise ε then earns −ψ(error)·Jε on top of its advantage, where ψ(e) = e / (1 + e²/9).
Large errors fade from it, because they are mostly a robot saving itself.
"""

from typing import Any

import torch
from tensordict import TensorDict

from romnav.learn.tempered import TemperedPPO

_KEPT = 0.97  # of the regression's sums, from one rollout to the next


class AimedPPO(TemperedPPO):
    """The environment's `extras` hold each sample's `phase`, whether it `lands` a cycle, and its `errors` if so."""

    def __init__(self, *networks: Any, phases: int, weights: list[float], **arguments: Any) -> None:
        super().__init__(*networks, **arguments)
        actions, self._extras = self.storage.actions, list[dict[str, Any]]()
        self.weights, self._counts = actions.new_tensor(weights), actions.new_zeros(phases)
        self._effects = actions.new_zeros(phases, len(weights), actions.shape[-1])

    def process_env_step(
        self, obs: TensorDict, rewards: torch.Tensor, dones: torch.Tensor, extras: dict[str, Any]
    ) -> None:
        self._extras.append(extras)
        super().process_env_step(obs, rewards, dones, extras)

    def compute_returns(self, obs: TensorDict) -> None:
        super().compute_returns(obs)
        stored = self.storage
        phase, lands, errors = (
            torch.stack([each[name] for each in self._extras]) for name in ("phase", "lands", "errors")
        )
        self._extras.clear()
        known, goes_on = lands.clone(), ~lands & (stored.dones[..., 0] == 0)
        for step in reversed(range(len(known) - 1)):
            errors[step, goes_on[step]] = errors[step + 1, goes_on[step]]
            known[step] |= goes_on[step] & known[step + 1]
        mean, deviation = stored.distribution_params
        noise, errors, phase = ((stored.actions - mean) / deviation)[known], errors[known], phase[known]
        self._effects.mul_(_KEPT).index_add_(0, phase, errors.clamp(-3, 3)[..., None] * noise[:, None])
        self._counts.mul_(_KEPT).index_add_(0, phase, noise.new_ones(len(phase)))
        jacobians = self._effects / (self._counts[:, None, None] + 2000)  # shrunk while there are few samples
        moved = (jacobians[phase] * noise[:, None]).sum(dim=-1)
        stored.advantages[..., 0][known] -= (self.weights * errors / (1 + (errors / 3) ** 2) * moved).sum(dim=-1)
