"""A piece of a stage's work, described so that it can run on a machine that shares no disk with this one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol


class Task(NamedTuple):
    """Paths are relative to the project's folder. Files must be written atomically."""

    call: Callable[..., Any]  # it must pickle, as must its result
    reads: Sequence[Path] = ()  # files and folders that it needs, if they exist
    writes: Sequence[Path] = ()  # folders whose new files come back, as they appear
    done: Path | None = None  # made once all have come back. If it exists, the task is skipped.
    log: Callable[[Mapping[str, Any]], None] | None = None  # if given, `call` takes one as its argument
    workers: int = 1  # that all make the call, in one torch process group. The first one's results count.


class Spread(Protocol):
    def __call__(self, tasks: Iterable[Task], title: str, count: int, /, single_threaded: bool = False) -> list[Any]:
        """The results of `count` tasks, in order; None for one that was skipped.

        Without a cluster, tasks take turns in this process, with all its threads. But `single_threaded` ones would
        waste those, so they run side by side.
        """
