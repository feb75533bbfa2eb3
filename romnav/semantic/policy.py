"""A trained policy and its file."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from romnav.core.errors import RomnavError
from romnav.learn.weights import read_weights, write_weights
from romnav.locomotion.env import PRIVILEGED
from romnav.observe import survey
from romnav.observe.gait import STEP_TICKS
from romnav.observe.mind import SEEN
from romnav.robot import g1
from romnav.semantic.legs import SurveyingLegs
from romnav.semantic.network import Actor, Critic

SPEC = {
    "observation": str(SEEN),
    "survey": [survey.CELL, survey.ROWS, survey.COLUMNS],
    "joints": list(g1.JOINTS[: g1.LEG_JOINTS]),
    "control_period": g1.CONTROL_PERIOD,
    "step_ticks": STEP_TICKS,
}


class Stepper(nn.Module):
    """It takes commands as the walker does, on legs of its own kind."""

    def __init__(self, actor: Actor) -> None:
        super().__init__()
        self.actor = actor

    @torch.no_grad()
    def forward(self, seen: np.ndarray) -> np.ndarray:
        return self.actor.means(self.tensor(seen)).cpu().numpy()

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        """On the device of its networks."""
        return torch.from_numpy(array).to(self.actor.centre.device)

    def legs(self, *arguments: Any) -> SurveyingLegs:
        """With the arguments of `SurveyingLegs`."""
        return SurveyingLegs(*arguments)

    def facts(self) -> dict[str, Any]:
        return {"spec": SPEC, "hidden": self.actor.hidden, "semantic": self.actor.is_semantic}


class Teacher(Stepper):
    """It keeps its critic, for the next stage of training."""

    def __init__(self, actor: Actor) -> None:
        super().__init__(actor)
        self.critic = Critic(actor.hidden, PRIVILEGED.itemsize // 4, actor)

    def save(self, path: Path) -> None:
        write_weights(path, "a teacher", self, **self.facts())


def read_stepper(path: Path, holds: str) -> tuple[Actor, dict[str, torch.Tensor], dict[str, Any]]:
    """An actor of the file's shape, all the file's weights, and its facts."""
    weights, facts = read_weights(path, holds)
    if facts["spec"] != SPEC:
        raise RomnavError(f"{path} was trained on other observations, joints or timing than this romnav's")
    return Actor(facts["hidden"], facts["semantic"]), weights, facts


def load_teacher(path: Path) -> Teacher:
    actor, weights, _ = read_stepper(path, "a teacher")
    teacher = Teacher(actor)
    teacher.load_state_dict(weights)
    return teacher.eval()
