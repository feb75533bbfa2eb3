"""The walker's network and file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict

from romnav.core.errors import RomnavError
from romnav.learn.weights import read_weights, write_weights
from romnav.locomotion.legs import Legs
from romnav.observe.correction import CORRECTS, correct_commands
from romnav.observe.gait import STEP_TICKS, observation
from romnav.robot import g1
from romnav.robot.settings import PhysicsSettings


def _spec(driven: int) -> dict[str, Any]:
    seen = observation(driven)
    return {
        "observation": [[name, *seen[name].shape] for name in seen.names or ()],
        "joints": list(g1.JOINTS[:driven]),
        "control_period": g1.CONTROL_PERIOD,
        "step_ticks": STEP_TICKS,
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


class Locomotion(Protocol):
    """Anything that walks as it is told: the walker, and the teachers and students that follow it."""

    def __call__(self, observations: np.ndarray, /) -> np.ndarray: ...

    def legs(self, scenes: Sequence[np.ndarray], count: int, physics: PhysicsSettings, rng: Any, /) -> Legs: ...


class Walker:
    """A frozen walker: observations in, mean actions out. Its network is told the command plus a correction."""

    def __init__(self, actor: MLPModel, hidden: list[int], corrections: np.ndarray | None = None) -> None:
        self.driven, self.actor, self._hidden = actor.mlp[-1].out_features, actor.eval().requires_grad_(False), hidden
        self.corrections = np.zeros(CORRECTS.shape) if corrections is None else corrections
        self._seen = observation(self.driven)

    def __call__(self, observations: np.ndarray) -> np.ndarray:
        told = observations.copy()
        correct_commands(told.view(self._seen)[:, 0], self.corrections)
        return self.actor.mlp(self.actor.obs_normalizer(torch.from_numpy(told))).numpy()

    def legs(
        self, scenes: Sequence[np.ndarray], count: int, physics: PhysicsSettings, rng: np.random.Generator
    ) -> Legs:
        return Legs(scenes, count, physics, rng, self.driven)

    def save(self, path: Path) -> None:
        facts = {"hidden": self._hidden, "corrections": self.corrections.tolist(), "spec": _spec(self.driven)}
        write_weights(path, "a walker", self.actor, **facts)


def load_walker(path: Path) -> Walker:
    weights, facts = read_weights(path, "a walker")
    driven = len(facts["spec"]["joints"])
    if facts["spec"] != _spec(driven):
        raise RomnavError(f"{path} was trained on other observations, joints or timing than this romnav's")
    actor = walker_actor(facts["hidden"], driven)
    actor.load_state_dict(weights)
    return Walker(actor, facts["hidden"], np.array(facts["corrections"]))
