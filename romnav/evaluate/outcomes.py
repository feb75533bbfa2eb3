"""What happened in each episode of an evaluation, in memory and as Parquet."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from romnav.core.tables import Columns, joined, read_table, stacked, unstacked, write_table
from romnav.navigation.body import POSE
from romnav.world.shapes import SHAPE

# `collided` is during the step. `barrier` is the safety filter's h as the step began, and NaN without the filter.
STEP = np.dtype(
    [
        ("feet", "f4", 3),
        ("collided", "?"),
        ("barrier", "f4"),
        *((name, "f4", POSE[name].shape) for name in ("torso_position", "torso_quat", "stride")),
    ]
)


class Outcomes(NamedTuple):
    episodes: Columns
    routes: list[np.ndarray]  # STEP records at 5 Hz, from the start
    shapes: Sequence[np.ndarray] = ()  # of each episode's scene. Episodes in one scene share one array.


def joined_outcomes(parts: Sequence[Outcomes]) -> Outcomes:
    routes, shapes = ([each for part in parts for each in getattr(part, name)] for name in ("routes", "shapes"))
    return Outcomes(joined([part.episodes for part in parts]), routes, shapes)


def write_outcomes(path: Path, outcomes: Outcomes) -> None:
    """One row for each episode in `path`. Its steps and scenes are in two files beside it, which are written first."""
    scenes = {id(shapes): shapes for shapes in outcomes.shapes}
    numbers = {key: number for number, key in enumerate(scenes)}
    in_scene = [numbers[id(shapes)] for shapes in outcomes.shapes]
    write_table(path.with_suffix(".routes.parquet"), "routes", stacked("episode", outcomes.routes))
    write_table(path.with_suffix(".scenes.parquet"), "scenes", stacked("scene", [*scenes.values()]), in_scene=in_scene)
    write_table(path, "episode outcomes", outcomes.episodes)


def read_outcomes(path: Path) -> Outcomes:
    episodes, _ = read_table(path, "episode outcomes")
    steps, _ = read_table(path.with_suffix(".routes.parquet"), "routes")
    shapes, facts = read_table(path.with_suffix(".scenes.parquet"), "scenes")
    scenes = unstacked("scene", shapes, SHAPE)
    return Outcomes(episodes, unstacked("episode", steps, STEP), [scenes[number] for number in facts["in_scene"]])
