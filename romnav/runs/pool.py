"""Where a stage's tasks run: on the cluster if there is one, and otherwise here."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import chain
from typing import Any

from romnav.core import jit
from romnav.core.progress import progress
from romnav.core.tasks import Task
from romnav.runs.capacity import Needs
from romnav.runs.connection import cluster_address, connected


class Pool(ExitStack):
    """Ray starts when a task first needs it, and stops when the pool closes."""

    def __init__(self, needs: Needs) -> None:
        super().__init__()
        self._needs = needs if cluster_address() else needs._replace(cores=min(needs.cores, jit.threads()))

    def spread(self, tasks: Iterable[Task], title: str, count: int, /, single_threaded: bool = False) -> list[Any]:
        """See `core.tasks.Spread`."""
        results: list[Any] = [None] * count
        waiting = ((number, task) for number, task in enumerate(tasks) if not (task.done and task.done.exists()))
        if not (first := next(waiting, None)):
            return results
        run = self._workers.run if cluster_address() or single_threaded or first[1].workers > 1 else _take_turns
        finished = run(chain([first], waiting))
        for number, task, result in progress(finished, title, count) if count > 1 else finished:
            results[number] = result
            if task.done:
                task.done.touch()
        return results

    @cached_property
    def _workers(self) -> Any:
        self.enter_context(connected(self._needs.cores))
        from romnav.runs.workers import Workers  # it imports Ray, which must be confined first

        return Workers(self._needs)


def _take_turns(numbered: Iterator[tuple[int, Task]]) -> Iterator[tuple[int, Task, Any]]:
    for number, task in numbered:
        yield number, task, task.call(task.log) if task.log else task.call()
