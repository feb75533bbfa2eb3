"""The navigation critic. It knows the map's facts and the actor's mind, so it can value what the actor has seen."""

import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict

from romnav.navigation.actor import Actor
from romnav.navigation.glance import OWN_SIZE
from romnav.navigation.task import PRIVILEGED_SIZE


class Critic(MLPModel):
    """Call it just after the actor, on the same observations."""

    def __init__(self, actor: Actor) -> None:
        size = OWN_SIZE + PRIVILEGED_SIZE + actor.settings.memory + 1
        super().__init__(
            TensorDict({"all": torch.zeros(1, size)}, [1]), {"critic": ["all"]}, "critic", 1, [96, 64], "relu"
        )
        self._actor = (actor,)  # in a tuple, so that its weights are not this module's

    def get_latent(self, obs: TensorDict, masks: None = None, hidden_state: None = None) -> torch.Tensor:
        (actor,) = self._actor
        memory, foresight = actor.thought[..., actor.settings.width :], (actor.belief.softmax(-1) * obs["way"]).sum(-1)
        parts = obs["state"][..., :OWN_SIZE], obs["privileged"], memory, 4 * foresight[..., None]
        return torch.cat(parts, dim=-1).detach()
