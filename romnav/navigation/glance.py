"""One step's observation as tokens, one for each sector around the robot, and as one vector."""

import math

import torch
from torch import nn

from romnav.navigation.settings import NetworkSettings
from romnav.observe.state import STATE
from romnav.observe.trail import RINGS, SECTORS
from romnav.perception.settings import EncoderShape

STATE_SIZE = STATE.itemsize // 4
_BY_SECTOR = [SECTORS * len(RINGS), SECTORS * 2]  # the state ends with familiarity and flights
OWN_SIZE = STATE_SIZE - sum(_BY_SECTOR)
QUERIES = 2
BRIEF = 10  # numbers of each token that bypass the cross-attention


def bearings(count: int) -> torch.Tensor:
    """The middles of `count` sectors in the order of the upside-down LiDAR's columns: from behind, anticlockwise."""
    return (torch.arange(count) + 0.5) * 2 * math.pi / count - math.pi


def attend(queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    """Plain products; for so few tokens they beat the fused kernel on a CPU."""
    return (queries @ keys.transpose(-1, -2) / math.sqrt(keys.shape[-1])).softmax(dim=-1) @ values


class Neighbours(nn.Module):
    """A residual convolution round the ring of tokens, by way of half as many channels."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow, self.mix = nn.Linear(width, width // 2), nn.Linear(width // 2 * 3, width)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        narrow = self.narrow(tokens)
        return tokens + self.mix(torch.cat([narrow.roll(1, 1), narrow, narrow.roll(-1, 1)], dim=-1)).relu_()


class Glance(nn.Module):
    """All sectors share their weights, so what is learned of one direction holds for the others."""

    directions: torch.Tensor

    def __init__(self, lidar: EncoderShape, depth: EncoderShape, settings: NetworkSettings) -> None:
        super().__init__()
        token, width = settings.token_width, settings.width
        self.register_buffer("directions", torch.stack([bearings(SECTORS).cos(), bearings(SECTORS).sin()]), False)
        self.embed, self.wish = (
            nn.Linear(lidar.latent + 3 + sum(_BY_SECTOR) // SECTORS, token),
            nn.Linear(OWN_SIZE, token),
        )
        self.place = nn.Parameter(0.1 * torch.randn(SECTORS, token))
        self.before, self.after = Neighbours(token), Neighbours(token)
        self.self_attention = nn.Linear(token, 2 * token)
        self.context = nn.Linear(OWN_SIZE + depth.tokens * depth.latent, width // 2)
        self.queries, self.brief = nn.Linear(width // 2, QUERIES * token), nn.Linear(token, BRIEF)
        self.merge = nn.Linear(SECTORS * BRIEF + QUERIES * token + width // 2, width)

    def forward(
        self, lidar: torch.Tensor, depth: torch.Tensor, state: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        own, *trail = state.split([OWN_SIZE, *_BY_SECTOR], dim=1)
        token, goal = self.embed.out_features, own[:, :2]
        towards, across = goal @ self.directions, goal @ torch.stack([self.directions[1], -self.directions[0]])
        to_goal = torch.stack([towards, across, 2 * (8 * towards - 8).exp()], dim=-1)
        tokens = self.embed(
            torch.cat([lidar, to_goal, *(2 * part.view(len(own), SECTORS, -1) for part in trail)], dim=-1)
        )
        tokens = self.before((tokens + self.wish(own)[:, None] + self.place.to(tokens.dtype)).relu_())
        tokens = self.after(tokens + attend(*self.self_attention(tokens).split([token // 2, token // 2, token], -1)))
        context = self.context(torch.cat([own, depth.flatten(1)], dim=1)).relu_()
        attended = attend(self.queries(context).view(len(state), QUERIES, token), tokens, tokens)
        parts = self.brief(tokens).flatten(1), attended.flatten(1), context
        return tokens, self.merge(torch.cat(parts, dim=1)).relu_()
