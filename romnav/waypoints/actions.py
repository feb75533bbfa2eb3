"""NaVILA's actions, and planar poses (x, y, heading)."""

import math
import re
from typing import NamedTuple

import numpy as np

STRIDES, TURNS = (25, 50, 75), (15, 30, 45)  # cm and degrees
_NAMED = re.compile(
    r"\b(?:forward\D{0,20}(25|50|75) ?c|(left|right)\D{0,20}(15|30|45) ?(?:deg|°)|stop\b)", re.IGNORECASE
)


class Action(NamedTuple):
    centimetres: int = 0
    degrees: int = 0  # to the left

    def move(self) -> np.ndarray:
        """The pose that it leads to, from the origin."""
        return np.array([self.centimetres / 100, 0.0, math.radians(self.degrees)])


STOP = Action()


def action_in(sentence: str) -> Action:
    """The first that it names; STOP if it names none."""
    stride, side, degrees = found.groups() if (found := _NAMED.search(sentence)) else (None, None, None)
    if side and degrees:
        return Action(0, int(degrees) * (1 if side.lower() == "left" else -1))
    return Action(int(stride or 0))


def moved(pose: np.ndarray, move: np.ndarray) -> np.ndarray:
    """pose ⊕ move, for [..., 3]."""
    cos, sin, (ahead, left, turn) = np.cos(pose[..., 2]), np.sin(pose[..., 2]), (move + np.zeros_like(pose)).T
    return pose + np.stack([cos * ahead - sin * left, sin * ahead + cos * left, turn], axis=-1)


def residual(pose: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The move from `pose` to `target`, with the shorter turn."""
    cos, sin, (x, y, turn) = np.cos(pose[..., 2]), np.sin(pose[..., 2]), (target - pose).T
    return np.stack([cos * x + sin * y, cos * y - sin * x, (turn + np.pi) % (2 * np.pi) - np.pi], axis=-1)
