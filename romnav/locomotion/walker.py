"""The walker's network and file."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict

from romnav.core.errors import RomnavError
from romnav.learn.weights import read_weights, write_weights
from romnav.observe.gait import observation
from romnav.robot import g1


def _spec(driven: int) -> dict[str, Any]:
    seen = observation(driven)
    return {
        "observation": [[name, *seen[name].shape] for name in seen.names or ()],
        "joints": list(g1.JOINTS[:driven]),
        "control_period": g1.CONTROL_PERIOD,
    }


def walker_actor(hidden: list[int], driven: int) -> MLPModel:
    example = TensorDict({"walker": torch.zeros(1, observation(driven).itemsize // 4)}, [1])
    actor = MLPModel(
        example,
        {"actor": ["walker"]},
        "actor",
        driven,
        hidden,
        obs_normalization=True,
        distribution_cfg={"class_name": "GaussianDistribution", "init_std": 0.35, "std_type": "log"},
    )
    actor.mlp[-1].weight.data *= 0.1  # start close to the reference gait
    return actor


def save_walker(path: Path, actor: MLPModel, hidden: list[int]) -> None:
    write_weights(path, "a walker", actor, hidden=hidden, spec=_spec(actor.mlp[-1].out_features))


class Walker:
    """A frozen walker: observations in, mean actions out."""

    def __init__(self, path: Path) -> None:
        weights, facts = read_weights(path, "a walker")
        self.driven = len(facts["spec"]["joints"])
        if facts["spec"] != _spec(self.driven):
            raise RomnavError(f"{path} was trained on other observations or joints than this romnav builds")
        actor = walker_actor(facts["hidden"], self.driven)
        actor.load_state_dict(weights)
        self._network = torch.nn.Sequential(actor.obs_normalizer, actor.mlp).requires_grad_(False)

    def __call__(self, observations: np.ndarray) -> np.ndarray:
        return self._network(torch.from_numpy(observations)).numpy()
