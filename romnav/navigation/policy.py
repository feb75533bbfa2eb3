"""A navigation policy's file: its networks, the frozen encoders, and what it was trained with."""

from pathlib import Path

from torch import nn

from romnav.core.errors import RomnavError
from romnav.core.files import file_digest
from romnav.learn.weights import read_weights, write_weights
from romnav.navigation.actor import Actor
from romnav.navigation.critic import Critic
from romnav.navigation.settings import NetworkSettings
from romnav.navigation.task import ACTION_SCALE
from romnav.observe.state import PERIOD, STATE
from romnav.perception.vae import Encoder, describe_encoder, encoder_from

_HOLDS = "a navigation policy"
_SPEC = {
    "state": [[name, *STATE[name].shape] for name in STATE.names or ()],
    "action_scale": ACTION_SCALE.tolist(),
    "period": PERIOD,
}


class Policy(nn.Module):
    def __init__(self, encoders: dict[str, Encoder], network: NetworkSettings) -> None:
        super().__init__()
        self.encoders, self._frozen = encoders, nn.ModuleDict(encoders).requires_grad_(False)
        self.actor = Actor(encoders["lidar"].shape, encoders["depth"].shape, network)
        self.critic = Critic(self.actor)
        self.trained_with: dict[str, str] = {}  # hashes of the encoders' files, and of the walker's if there was one

    def require_walker(self, walker: Path) -> None:
        given = file_digest(walker)
        if (needed := self.trained_with.get("walker", given)) != given:
            raise RomnavError(f"the policy was trained with the walker {needed}, but {walker} is {given}")

    def save(self, path: Path) -> None:
        encoders = {name: describe_encoder(encoder) for name, encoder in self.encoders.items()}
        network = self.actor.settings.model_dump()
        write_weights(
            path, _HOLDS, self, spec=_SPEC, encoders=encoders, network=network, trained_with=self.trained_with
        )


def load_policy(path: Path) -> Policy:
    weights, facts = read_weights(path, _HOLDS)
    if facts["spec"] != _SPEC:
        raise RomnavError(f"{path} was trained on other observations or actions than this romnav builds")
    policy = Policy(
        {name: encoder_from(parts) for name, parts in facts["encoders"].items()}, NetworkSettings(**facts["network"])
    )
    policy.load_state_dict(weights)
    policy.trained_with = facts["trained_with"]
    return policy
