"""Record the G1's whole state in a few episodes of an evaluation, and keep the best for a video."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from romnav.core.tables import Columns, read_table, write_table
from romnav.navigation.humanoid import Humanoid
from romnav.robot import g1
from romnav.world.atlas import Atlas

FRAME_PERIOD = 0.08  # s
CANDIDATES = 24
AMONG = 256  # candidates come from this many first episodes, which share a batch


class Footage(NamedTuple):
    episode: int
    success: bool
    frames: np.ndarray  # [frames, 36]: the pelvis's position and quaternion, then the joint angles


class Cameraman:
    def __init__(self, make_body: Callable[..., Humanoid], trials: np.ndarray) -> None:
        self._make_body = make_body
        self._chosen = np.argsort(-trials["climb"][:AMONG], kind="stable")[:CANDIDATES]
        self._frames: list[np.ndarray] = []

    def make_body(self, atlas: Atlas, count: int, rng: np.random.Generator) -> Humanoid:
        body, ticks = self._make_body(atlas, count, rng), itertools.count()

        def film(robots: np.ndarray) -> None:
            if next(ticks) % round(FRAME_PERIOD / g1.CONTROL_PERIOD) == 0:
                self._frames.append(frames_of(robots[self._chosen]))

        if not self._frames:
            body.watch = film
        return body

    def best(self, episodes: Columns) -> Footage:
        """The quickest success among the highest climbs; or, with no success, the shortest failure."""
        success, time = episodes["success"][self._chosen], episodes["time"][self._chosen]
        best = np.lexsort([time, ~success])[0]
        frames = np.array(self._frames)[: round((time[best] + 1.5) / FRAME_PERIOD), best]
        return Footage(int(self._chosen[best]), bool(success[best]), frames)


def frames_of(robots: np.ndarray) -> np.ndarray:
    return np.hstack([robots[name] for name in ("position_w", "quat", "joint_angle")], dtype=np.float32)


def write_footage(path: Path, footage: Footage) -> None:
    write_table(path, "footage", {"frame": footage.frames}, episode=footage.episode, success=footage.success)


def read_footage(path: Path) -> Footage:
    columns, facts = read_table(path, "footage")
    return Footage(frames=columns["frame"], **facts)
