"""The cases of an evaluation, as tasks. Each is kept until its stage ends, so that a killed run goes on from there."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from romnav.core.files import file_digest, fingerprint
from romnav.core.sources import source_digest
from romnav.core.tasks import Task
from romnav.stages.stage import Stage

K = TypeVar("K")


def kept(
    stage: Stage, write: Callable[..., None], cases: Mapping[K, tuple[Any, ...]], inputs: Iterable[str]
) -> dict[K, Path]:
    """For each case, the Parquet file that `write(file, *case)` makes. It may write others beside that.

    `inputs` are the files and folders that it reads, within the profile's data.
    """
    reads = [stage.data / name for name in inputs]
    files = [file for path in reads for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    common = [source_digest(Path(inspect.getfile(write))), write.__name__, *map(file_digest, files)]
    results = {
        name: stage.checkpoints / fingerprint([*common, repr(case)]) / "episodes.parquet"
        for name, case in cases.items()
    }
    tasks = [
        Task(partial(write, file, *cases[name]), reads, [file.parent], file.with_name("done"))
        for name, file in results.items()
    ]
    stage.spread(tasks, stage.out.name, len(tasks))
    return results
