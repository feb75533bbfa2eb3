"""What happened in each episode of an evaluation, in memory and as Parquet."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from romnav.core.tables import Columns, read_table, write_table


class Outcomes(NamedTuple):
    episodes: Columns
    routes: list[np.ndarray]  # floor points [steps, 3] at 5 Hz


def write_outcomes(path: Path, outcomes: Outcomes) -> None:
    """One row for each episode in `path`, and one for each step in a file beside it."""
    write_table(path, "episode outcomes", outcomes.episodes)
    episode = np.repeat(np.arange(len(outcomes.routes)), list(map(len, outcomes.routes)))
    write_table(
        path.with_suffix(".routes.parquet"), "routes", {"episode": episode, "feet": np.concatenate(outcomes.routes)}
    )


def read_outcomes(path: Path) -> Outcomes:
    steps, _ = read_table(path.with_suffix(".routes.parquet"), "routes")
    return Outcomes(
        read_table(path, "episode outcomes")[0], np.split(steps["feet"], np.flatnonzero(np.diff(steps["episode"])) + 1)
    )
