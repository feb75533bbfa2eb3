"""Run every sweep's trials as tasks, and log each sweep to MLflow as a parent run with a child for each trial."""

import math
import shutil
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Any, Protocol

from romnav.core.tables import read_csv, write_csv
from romnav.core.tasks import Spread
from romnav.evaluate.statistics import by_group
from romnav.learn.curves import Row
from romnav.runs.tracking import Child, flattened
from romnav.sweeps.chain import CURVES, EPISODES, Chain
from romnav.sweeps.definition import Sweep, Trial
from romnav.sweeps.summary import Result, Yardstick, summarise_sweep


class Planner(Protocol):
    inputs: Any  # what every job gets
    files: list[Path]  # that those name

    def jobs_of(self, trial: Trial) -> Chain: ...


def conduct(
    files: dict[str, tuple[Sweep, list[Trial]]],
    planner: Planner,
    yardstick: Yardstick,
    curves: Path,
    spread: Spread,
    log_family: Callable[..., None],
) -> dict[str, Any]:
    """Each sweep's summary. The trials' training success goes to the file `curves`."""
    _finish([planner.jobs_of(trial) for _, trials in files.values() for trial in trials], planner, spread)
    metrics, rows = {}, []
    for name, (sweep, trials) in files.items():
        results = []
        for trial in trials:
            *_, training, evaluation = planner.jobs_of(trial)
            results.append(
                Result(trial, read_csv(training.folder / CURVES), yardstick.read(evaluation.folder / EPISODES))
            )
            rows += [{"sweep": name, "arm": trial.name, "seed": trial.seed, **row} for row in _rows(results[-1])]
        metrics[name] = summarise_sweep(sweep, results, yardstick)
        log_family(name, {"sweep": name, "title": sweep.title}, *_family(results, yardstick))
    columns = "sweep", "arm", "seed", "iteration", "samples", "success/all"
    write_csv(curves, [{column: row.get(column) for column in columns} for row in rows] or [dict.fromkeys(columns)])
    return metrics


def _finish(plans: list[Chain], planner: Planner, spread: Spread) -> None:
    """In rounds, since a job needs the one before it."""
    for jobs in zip_longest(*plans):
        tasks = {job.folder: job.task(planner.inputs, planner.files) for job in jobs if job}
        spread(tasks.values(), "trials", len(tasks), single_threaded=True)
        for folder in tasks:
            shutil.rmtree(folder / "checkpoints", ignore_errors=True)


def _rows(result: Result) -> list[Row]:
    names, rows = list(result.curves), zip(*result.curves.values(), strict=True)
    return [
        {name: float(value) for name, value in zip(names, row, strict=True) if not math.isnan(value)} for row in rows
    ]


def _settings(trial: Trial) -> dict[str, Any]:
    return trial.arm.model_dump(include={"train", "body"}) | flattened(trial.recipe.model_dump(), ".")


def _family(results: list[Result], yardstick: Yardstick) -> tuple[dict[str, Any], list[Child]]:
    """The parent's params, and the children. Every child gets the same params: those in which any two differ."""
    settings = [_settings(result.trial) for result in results]
    differing = [key for key in settings[0] if any(other[key] != settings[0][key] for other in settings)]
    children: list[Child] = [
        (
            f"{result.trial.name}, seed {result.trial.seed}",
            {"arm": result.trial.name, "seed": str(result.trial.seed)},
            {"arm": result.trial.name, **{key: own[key] for key in differing}},
            [
                *_rows(result),
                {"result": by_group(yardstick.scores(result.episodes), yardstick.groups(result.episodes))},
            ],
        )
        for result, own in zip(results, settings, strict=True)
    ]
    shared = {key: value for key, value in settings[0].items() if key not in differing}
    return shared, children
