"""The navigation network: a glance, a GRU, a choice among directions, and an MLP."""

import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict
from torch import nn

from romnav.learn.precision import device_of, quick_products
from romnav.navigation.glance import Glance, bearings
from romnav.navigation.settings import NetworkSettings
from romnav.observe.trail import SECTORS
from romnav.perception.settings import EncoderShape

FIRST_STD = 0.3
FIRST_SPEED = 0.6  # m/s. A policy that starts by standing learns to stay so.
BEARINGS = bearings(2 * SECTORS)  # that the compass can point to
DECISIVENESS = 3.0  # The choice sharpens the belief: between two doors lies a wall.
_STEERING = torch.stack([BEARINGS.cos(), BEARINGS.sin(), BEARINGS.cos().relu() ** 3, (2 * BEARINGS).clamp(-1, 1)], 1)


class Compass(nn.Module):
    """Scores each direction from its sector's token and from what the robot has in mind."""

    def __init__(self, token: int, thought: int) -> None:
        super().__init__()
        self.sector, self.mind = nn.Linear(token, token), nn.Linear(thought, token + 2 * len(BEARINGS))
        self.score = nn.Linear(token, 2 * len(BEARINGS) // SECTORS)
        self.steering = nn.Buffer(_STEERING.clone(), persistent=False)

    def forward(self, tokens: torch.Tensor, thought: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits of where the route leads, and the chances of steering for each direction."""
        query, bias = self.mind(thought).split([tokens.shape[-1], 2 * len(BEARINGS)], dim=1)
        with quick_products(self):
            scores = self.score((self.sector(tokens) + query[:, None].to(tokens.dtype)).relu_()).flatten(1) + bias
        belief, leaning = scores[:, ::2], scores[:, 1::2]
        return belief, (DECISIVENESS * belief + leaning + self.steering[:, 0]).softmax(dim=1)


class Actor(MLPModel):
    """Takes one step [N] and keeps its memory, or a rollout [T, N] and the memory at its start.

    After a call, `thought`, `belief` and `choice` hold what led to its actions, for critics and losses.
    """

    is_recurrent = True

    def __init__(self, lidar: EncoderShape, depth: EncoderShape, settings: NetworkSettings) -> None:
        latent = TensorDict({"latent": torch.zeros(1, settings.width + settings.memory + _STEERING.shape[1])}, [1])
        gaussian = {"class_name": "GaussianDistribution", "init_std": FIRST_STD, "std_type": "log"}
        super().__init__(latent, {"actor": ["latent"]}, "actor", 3, [64], "relu", distribution_cfg=gaussian)
        self.settings = settings
        self.glance, self.gru = Glance(lidar, depth, settings), nn.GRUCell(settings.width, settings.memory)
        self.compass = Compass(settings.token_width, settings.width + settings.memory)
        self.mlp[-1].bias.data[0] = FIRST_SPEED
        self.forget(1)

    def forget(self, robots: int) -> None:
        self._memory = torch.zeros(robots, self.settings.memory, device=device_of(self))
        self.thought = self.belief = self.choice = torch.zeros(0)

    def get_hidden_state(self) -> torch.Tensor:
        return self._memory

    def get_latent(self, obs: TensorDict, masks: None = None, hidden_state: torch.Tensor | None = None) -> torch.Tensor:
        steps = obs.reshape(-1)
        with quick_products(self):
            tokens, glances = self.glance(steps["lidar"], steps["depth"], steps["state"])
        glances = glances.float()
        seen = glances.view(-1, obs.shape[-1], self.settings.width)
        memory, memories = self._memory if hidden_state is None else hidden_state, []
        for glance, first in zip(seen, steps["first"].view(len(seen), -1, 1), strict=True):
            memory = self.gru(glance, memory * ~first)
            memories.append(memory)
        if hidden_state is None:
            self._memory = memory.detach()
        parts = self.decide(tokens, glances, torch.cat(memories))
        self.thought, self.belief, self.choice, latent = (part.view(*obs.shape, -1) for part in parts)
        return latent

    def decide(self, tokens: torch.Tensor, glances: torch.Tensor, memories: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """The thought, belief and choice, and the MLP's input."""
        thought = torch.cat([glances, memories], dim=1)
        belief, choice = self.compass(tokens, thought)
        return thought, belief, choice, torch.cat([thought, 3 * choice @ self.compass.steering], dim=-1)
