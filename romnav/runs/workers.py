"""Tasks on Ray. One worker is a Ray task, and a team is a Ray Train run. Both start again if a worker is lost."""

import logging
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from romnav.core.errors import RomnavError
from romnav.core.tasks import Task
from romnav.runs.capacity import Needs, Vigil, launched_groups
from romnav.runs.replica import Depot, replica

RETRIES = 5
LEAST_QUEUE = 64  # tasks in Ray's hands. The autoscaler sees no others.


class Workers:
    def __init__(self, needs: Needs) -> None:
        self._needs, self._vigil = needs, Vigil(needs)
        self._groups = launched_groups()
        self._here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        self._depot = Depot.options(scheduling_strategy=self._here).remote(Path.cwd())  # type: ignore[attr-defined]

    def run(self, numbered: Iterator[tuple[int, Task]]) -> Iterator[tuple[int, Task, Any]]:
        """Each task's number, the task and its result, as they finish."""
        running: dict[Any, int] = {}
        tasks, results = dict[int, Task](), dict[int, Any]()
        while True:
            nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
            room = max(LEAST_QUEUE, 2 * sum(map(self._needs.fits, nodes))) - len(running)
            for number, task in islice(numbered, max(room, 0)):
                tasks[number], running[self._start(number, task)] = task, number
            if not running:
                return
            self._vigil.check(max(task.workers for task in tasks.values()), nodes, self._groups)
            finished, _ = ray.wait(list(running), timeout=1.0)
            for number, kind, content in ray.get(self._depot.collect.remote()):
                if kind == "fault":
                    raise content
                if kind == "result":
                    results[number] = content
                elif number in tasks and (log := tasks[number].log):
                    log(content)
            for reference in finished:
                try:
                    ray.get(reference)
                except ray.exceptions.RayTaskError as error:
                    raise (error.cause if isinstance(error.cause, OSError) else error) from None
                except ray.exceptions.RayError as error:
                    raise RomnavError(f"a task lost its worker {RETRIES + 1} times: {error}") from None
                number = running.pop(reference)
                yield number, tasks.pop(number), results.pop(number)

    def _start(self, number: int, task: Task) -> Any:
        work = partial(_work, self._depot, number, task._replace(log=None), task.log is not None)
        if task.workers > 1:
            return _lead.options(scheduling_strategy=self._here).remote(work, task.workers, self._needs)
        return _alone.options(num_cpus=self._needs.cores, num_gpus=self._needs.gpus).remote(work)


def _work(depot: Any, number: int, task: Task, logs: bool, is_first: bool) -> None:
    def post(kind: str, content: Any) -> None:
        if is_first or kind == "fault":
            ray.get(depot.post.remote(number, kind, content))

    try:
        with replica(depot, task.reads, task.writes if is_first else ()):
            result = task.call(partial(post, "row")) if logs else task.call()
    except RomnavError as error:  # another try would end the same way
        post("fault", error)
    else:
        post("result", result)


@ray.remote(max_retries=RETRIES)
def _alone(work: Any) -> None:
    work(True)


@ray.remote(num_cpus=0, max_retries=RETRIES)
def _lead(work: Any, workers: int, needs: Needs) -> None:
    from ray.train import FailureConfig, RunConfig, ScalingConfig, get_context
    from ray.train.torch import TorchTrainer

    logging.getLogger("ray.train").setLevel(logging.WARNING)
    scaling = ScalingConfig(num_workers=workers, use_gpu=needs.gpus > 0, resources_per_worker={"CPU": needs.cores})
    with TemporaryDirectory(prefix="romnav-") as storage:  # checkpoints go to the depot, so none needs to share it
        run = RunConfig(storage_path=storage, failure_config=FailureConfig(max_failures=RETRIES))
        TorchTrainer(lambda: work(get_context().get_world_rank() == 0), scaling_config=scaling, run_config=run).fit()
