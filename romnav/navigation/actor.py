"""The navigation network: attention over the LiDAR's tokens, a GRU, and an MLP."""

import math

import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict
from torch import nn

from romnav.navigation.settings import NetworkSettings
from romnav.observe.state import STATE
from romnav.perception.settings import EncoderShape

STATE_SIZE = STATE.itemsize // 4
QUERIES = 4
FIRST_STD = 0.3


def attend(queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    """Plain products; for so few tokens they beat the fused kernel on a CPU."""
    scores = keys @ queries.mT / math.sqrt(keys.shape[-1])
    weights = (scores - scores.detach().amax(dim=1, keepdim=True)).exp()
    return (weights / weights.sum(dim=1, keepdim=True)).mT @ values


class Glance(nn.Module):
    """One step's observation -> one vector."""

    def __init__(self, lidar: EncoderShape, depth: EncoderShape, settings: NetworkSettings) -> None:
        super().__init__()
        token, width = settings.token_width, settings.width
        self.embed, self.goal = nn.Linear(lidar.latent, token), nn.Linear(STATE_SIZE, lidar.tokens * token)
        self.self_attention = nn.Linear(token, 2 * token)
        self.context = nn.Linear(STATE_SIZE + depth.tokens * depth.latent, width // 2)
        self.queries = nn.Linear(width // 2, QUERIES * token)
        self.merge = nn.Linear((lidar.tokens + QUERIES) * token + width // 2, width)

    def forward(self, lidar: torch.Tensor, depth: torch.Tensor, state: torch.Tensor) -> torch.Tensor:
        count, token = len(state), self.embed.out_features
        # Each sector gets its own view of the state, which also tells the tokens apart.
        tokens = (self.embed(lidar) + self.goal(state).view(count, -1, token)).relu_()
        tokens = tokens + attend(*self.self_attention(tokens).split([token // 2, token // 2, token], dim=-1))
        context = self.context(torch.cat([state, depth.flatten(1)], dim=1)).relu_()
        attended = attend(self.queries(context).view(count, QUERIES, token), tokens, tokens)
        return self.merge(torch.cat([tokens.flatten(1), attended.flatten(1), context], dim=1)).relu_()


class Actor(MLPModel):
    """Takes one step [N] and keeps its memory, or a rollout [T, N] and the memory at its start."""

    is_recurrent = True

    def __init__(self, lidar: EncoderShape, depth: EncoderShape, settings: NetworkSettings) -> None:
        latent = TensorDict({"latent": torch.zeros(1, settings.width + settings.memory)}, [1])
        gaussian = {"class_name": "GaussianDistribution", "init_std": FIRST_STD, "std_type": "log"}
        super().__init__(latent, {"actor": ["latent"]}, "actor", 3, [settings.width], "relu", distribution_cfg=gaussian)
        self.settings = settings
        self.glance, self.gru = Glance(lidar, depth, settings), nn.GRUCell(settings.width, settings.memory)
        self.forget(1)

    def forget(self, robots: int) -> None:
        self._memory = torch.zeros(robots, self.settings.memory)

    def get_hidden_state(self) -> torch.Tensor:
        return self._memory

    def get_latent(self, obs: TensorDict, masks: None = None, hidden_state: torch.Tensor | None = None) -> torch.Tensor:
        steps = obs.reshape(-1)
        seen = self.glance(steps["lidar"], steps["depth"], steps["state"]).view(-1, obs.shape[-1], self.settings.width)
        memory, memories = self._memory if hidden_state is None else hidden_state, []
        for glance, first in zip(seen, steps["first"].view(len(seen), -1, 1), strict=True):
            memory = self.gru(glance, memory * ~first)
            memories.append(memory)
        if hidden_state is None:
            self._memory = memory.detach()
        return torch.cat([seen, torch.stack(memories)], dim=-1).view(*obs.shape, -1)
