"""The trainings and evaluations behind trials. Each has a folder named by all that it depends on.

So arms that share a training share its folder, across sweeps too, and finished work is never done again.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from romnav.core.config import Settings
from romnav.core.files import fingerprint
from romnav.core.sources import source_digest
from romnav.core.tasks import Task
from romnav.learn.checkpoint import Checkpoint
from romnav.sweeps.definition import Trial

POLICY, CURVES, EPISODES = "policy.safetensors", "curves.csv", "episodes.parquet"
Work = Callable[["Job", Any], None]  # it also gets the study's inputs


class Job(NamedTuple):
    folder: Path
    work: Work
    trial: Trial  # one of those that need it
    after: Path | None  # the folder of the policy that it starts from

    def task(self, inputs: Any, files: Sequence[Path]) -> Task:
        """`files` are those that the `inputs` name."""
        reads = [*files, self.folder, *filter(None, [self.after])]
        return Task(partial(self.work, self, inputs), reads, [self.folder], self.folder / "done")

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.folder / "checkpoints", Path(__file__), [], [])


class Chain(list[Job]):
    """A trial's jobs, in order: one or more trainings, and an evaluation."""

    def __init__(self, store: Path, trial: Trial) -> None:
        self._store, self._trial = store, trial

    def add(self, work: Work, *depends_on: Any) -> None:
        after = self[-1].folder if self else None
        parts = [part.model_dump_json() if isinstance(part, Settings) else str(part) for part in depends_on]
        name = fingerprint([source_digest(Path(inspect.getfile(work))), after.name if after else "", *parts])
        self.append(Job(self._store / f"{work.__name__.strip('_')}-{name}", work, self._trial, after))
