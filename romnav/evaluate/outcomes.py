"""What happened in each episode of an evaluation, in memory and as Parquet."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from romnav.core.tables import Columns, columns_of, joined, read_table, records_of, write_table

# `collided` is during the step. `barrier` is the safety filter's h as the step began, and NaN without the filter.
STEP = np.dtype([("feet", "f4", 3), ("collided", "?"), ("barrier", "f4")])


class Outcomes(NamedTuple):
    episodes: Columns
    routes: list[np.ndarray]  # STEP records at 5 Hz, from the start


def joined_outcomes(parts: Sequence[Outcomes]) -> Outcomes:
    return Outcomes(joined([part.episodes for part in parts]), [route for part in parts for route in part.routes])


def write_outcomes(path: Path, outcomes: Outcomes) -> None:
    """One row for each episode in `path`, and one for each step in a file beside it, which is written first."""
    episode = np.repeat(np.arange(len(outcomes.routes)), list(map(len, outcomes.routes)))
    steps = {"episode": episode, **columns_of(np.concatenate(outcomes.routes))}
    write_table(path.with_suffix(".routes.parquet"), "routes", steps)
    write_table(path, "episode outcomes", outcomes.episodes)


def read_outcomes(path: Path) -> Outcomes:
    steps, _ = read_table(path.with_suffix(".routes.parquet"), "routes")
    return Outcomes(
        read_table(path, "episode outcomes")[0],
        np.split(records_of(steps, STEP), np.flatnonzero(np.diff(steps["episode"])) + 1),
    )
