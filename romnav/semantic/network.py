"""The actor: attention over map points, asked by proprioception, in front of the walker's layers."""

from typing import Any

import numpy as np
import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict
from torch import nn

from romnav.learn.precision import quick_products
from romnav.locomotion.walker import Walker
from romnav.observe.mind import ACTIONS, SEEN
from romnav.observe.terrain import MAP_SHAPE, PATCH_X, PATCH_Y

FEATURES, HEADS = 16, 2
WALKER, BODY = SEEN["walker"].itemsize // 4, (SEEN["walker"].itemsize + SEEN["footing"].itemsize) // 4  # inputs
_POINTS = MAP_SHAPE[0] * MAP_SHAPE[1]


class MapAttention(nn.Module):
    """One query attends over a map's patches. The output layer starts at zero, so a new branch changes nothing."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.convolution = nn.Linear(MAP_SHAPE[1], FEATURES)  # 3 × 3 with a stride of 3
        self.position = nn.Linear(2, FEATURES, bias=False)
        self.query = nn.Linear(BODY, HEADS * FEATURES)  # with one query, it can stand for the keys' projection too
        self.output = nn.Linear(HEADS * FEATURES, outputs, bias=False)
        nn.init.zeros_(self.output.weight)
        self._places = nn.Buffer(torch.tensor(4 * np.stack([PATCH_X, PATCH_Y], axis=1)).float(), persistent=False)

    def forward(self, points: torch.Tensor, body: torch.Tensor) -> torch.Tensor:
        # The batch comes last, so that the small sums over features and patches vectorise along it.
        patches = points.T.unflatten(0, MAP_SHAPE)
        bias = (self.position(self._places) + self.convolution.bias)[..., None]
        tokens = torch.baddbmm(bias, self.convolution.weight.expand(len(patches), -1, -1), patches).relu()
        query = self.query(body).T.contiguous().view(HEADS, 1, FEATURES, -1)
        weights = ((query * tokens).sum(2, keepdim=True) / FEATURES**0.5).softmax(1)
        return (weights * tokens).sum(1).flatten(0, 1).T


class Actor(MLPModel):
    def __init__(self, hidden: list[int], semantic: bool) -> None:
        distribution = {"class_name": "GaussianDistribution", "init_std": 0.2, "std_type": "log"}
        example = TensorDict({"body": torch.zeros(1, BODY)}, [1])
        super().__init__(example, {"actor": ["body"]}, "actor", ACTIONS, hidden, distribution_cfg=distribution)
        self.hidden, self.branches = hidden, nn.ModuleDict({"elevation": MapAttention(hidden[0])})
        self.centre, self.scale = nn.Buffer(torch.zeros(BODY)), nn.Buffer(torch.ones(BODY))
        if semantic:
            self.add_semantics()

    @property
    def is_semantic(self) -> bool:
        return "semantics" in self.branches

    def add_semantics(self) -> None:
        if not self.is_semantic:
            self.branches["semantics"] = MapAttention(self.hidden[0])

    def means(self, seen: torch.Tensor) -> torch.Tensor:
        """From rows of SEEN."""
        body, maps = (seen[:, :BODY] - self.centre) * self.scale, seen[:, BODY:].split(_POINTS, dim=1)
        with quick_products(self):
            branches: list[Any] = list(self.branches.values())
            inputs = torch.cat(
                [body, *(branch(points, body) for branch, points in zip(branches, maps, strict=False))], 1
            )
            weight = torch.cat([self.mlp[0].weight, *(branch.output.weight for branch in branches)], 1)
            latent = nn.functional.linear(inputs, weight, self.mlp[0].bias)
            for layer in list(self.mlp)[1:-1]:
                latent = layer(latent)
        return self.mlp[-1](latent.float())

    def forward(self, obs: TensorDict, stochastic_output: bool = False, **_: object) -> torch.Tensor:
        self.distribution.update(self.means(obs["seen"]))
        return self.distribution.sample() if stochastic_output else self.distribution.mean

    @torch.no_grad()
    def take_over(self, walker: Walker) -> None:
        """Act exactly as the walker's network does: its weights go in a corner, and new inputs and units start mute."""
        theirs = walker.actor
        self.centre[:WALKER] = theirs.obs_normalizer.mean
        self.scale[:WALKER] = 1 / (theirs.obs_normalizer.std + theirs.obs_normalizer.eps)
        for own, old in zip(list(self.mlp)[::2], list(theirs.mlp)[::2], strict=True):
            rows, columns = old.weight.shape
            own.weight[:rows] = 0
            own.weight[:rows, :columns], own.bias[:rows] = old.weight, old.bias
        self.mlp[-1].weight[-1] = self.mlp[-1].bias[-1] = 0
        self.distribution.log_std_param[-1] = 0  # the cadence is new, and needs exploring


class Critic(MLPModel):
    """It sees the actor's proprioception and footholds, and what only the simulator knows; but no map."""

    def __init__(self, hidden: list[int], privileged: int, actor: Actor) -> None:
        example = TensorDict({"all": torch.zeros(1, BODY + privileged)}, [1])
        super().__init__(example, {"critic": ["all"]}, "critic", 1, hidden)
        self.centre, self.scale = nn.Buffer(actor.centre.clone()), nn.Buffer(actor.scale.clone())

    def forward(self, obs: TensorDict, **_: object) -> torch.Tensor:
        latent = torch.cat([(obs["seen"][:, :BODY] - self.centre) * self.scale, obs["privileged"]], dim=1)
        with quick_products(self):
            for layer in list(self.mlp)[:-1]:
                latent = layer(latent)
        return self.mlp[-1](latent.float())
