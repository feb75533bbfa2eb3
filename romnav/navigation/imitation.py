"""PPO with lessons from the expert: where the route leads, and how to steer along it."""

from collections.abc import Sequence
from typing import Any

import torch
from tensordict import TensorDict

from romnav.learn.guided import GuidedPPO
from romnav.navigation.actor import FIRST_STD
from romnav.navigation.policy import Policy


def _expert(observations: TensorDict) -> tuple[torch.Tensor, torch.Tensor]:
    return observations["expert"], torch.full_like(observations["expert"], FIRST_STD)


class ImitatingPPO(GuidedPPO):
    def __init__(self, policy: Policy, also_trains: Sequence[torch.nn.Module] = (), **arguments: Any) -> None:
        super().__init__(policy.actor, policy.critic, _expert, also_trains, **arguments)

    def guide_losses(self, observations: TensorDict, divergence: torch.Tensor) -> dict[str, torch.Tensor]:
        """The expert's commands count only where the actor chose its way, or the actor would learn their mean."""
        way = observations["way"]
        agreement = (self.actor.choice.detach() * way).sum(-1) + 1e-3
        return {
            "guide_kl": (agreement * divergence).sum() / agreement.sum(),
            "way": -(way * self.actor.belief.log_softmax(-1)).sum(-1).mean(),
        }
