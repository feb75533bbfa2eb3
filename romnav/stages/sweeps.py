"""Run every sweep's trials as Ray tasks, and log each sweep to MLflow as a parent run with a child for each trial."""

import math
from itertools import zip_longest
from typing import Any

from romnav.core.progress import progress
from romnav.core.tables import read_csv, write_csv
from romnav.evaluate.outcomes import read_outcomes
from romnav.evaluate.settings import EvaluateSettings
from romnav.evaluate.statistics import summarise
from romnav.learn.curves import Row
from romnav.navigation.settings import KickstartSettings, RomSettings, TaskSettings
from romnav.runs.cluster import fan_out, local_ray
from romnav.runs.tracking import Child, flattened, log_family
from romnav.sensors.settings import RigSettings
from romnav.stages.stage import Metrics, Stage
from romnav.sweeps.definition import FOLDER, Recipe, SweepSettings, Trial, read_sweeps
from romnav.sweeps.jobs import CURVES, EPISODES, Inputs, Job, Planner, run_job
from romnav.sweeps.summary import Result, summarise_sweep


def run(
    stage: Stage,
    task: TaskSettings,
    rom: RomSettings,
    kickstart: KickstartSettings,
    evaluate: EvaluateSettings,
    sweeps: SweepSettings,
) -> Metrics:
    data = stage.data
    encoders = {name: data / f"encoders/{name}.safetensors" for name in RigSettings.model_fields}
    legs = data / "walker/walker.safetensors", data / "gaits/gaits.parquet"
    inputs = Inputs(data / "tiles/train", encoders, *legs, data / "tiles/benchmark", sweeps.episodes)
    planner = Planner(data / "trials", inputs)
    files = read_sweeps(FOLDER, Recipe(task=task, rom=rom, kickstart=kickstart, evaluate=evaluate), sweeps)
    _finish([planner.jobs_of(trial) for _, trials in files.values() for trial in trials], inputs)

    metrics, rows = {}, []
    for name, (sweep, trials) in files.items():
        results = []
        for trial in trials:
            *_, training, evaluation = planner.jobs_of(trial)
            episodes = read_outcomes(evaluation.folder / EPISODES).episodes
            results.append(Result(trial, read_csv(training.folder / CURVES), episodes))
            rows += [{"sweep": name, "arm": trial.name, "seed": trial.seed, **row} for row in _rows(results[-1])]
        metrics[name] = summarise_sweep(sweep, results)
        _log(name, sweep.title, results)
    columns = "sweep", "arm", "seed", "iteration", "samples", "success/all"
    write_csv(
        stage.out / "curves.csv",
        [{column: row.get(column) for column in columns} for row in rows] or [dict.fromkeys(columns)],
    )
    return metrics


def _finish(plans: list[list[Job]], inputs: Inputs) -> None:
    """In rounds, since a job needs the one before it."""
    rounds = [{job.folder: job for job in jobs if job and not job.is_done} for jobs in zip_longest(*plans)]
    if any(rounds):
        with local_ray():
            for jobs in rounds:
                list(progress(fan_out(run_job, [(job, inputs) for job in jobs.values()]), "trials", len(jobs)))


def _rows(result: Result) -> list[Row]:
    names, rows = list(result.curves), zip(*result.curves.values(), strict=True)
    return [
        {name: float(value) for name, value in zip(names, row, strict=True) if not math.isnan(value)} for row in rows
    ]


def _settings(trial: Trial) -> dict[str, Any]:
    return {"train": trial.arm.train, "body": trial.arm.body, **flattened(trial.recipe.model_dump(), ".")}


def _log(name: str, title: str, results: list[Result]) -> None:
    """Every child gets the same params: those in which any two differ."""
    settings = [_settings(result.trial) for result in results]
    differing = [key for key in settings[0] if any(other[key] != settings[0][key] for other in settings)]
    children: list[Child] = [
        (
            f"{result.trial.name}, seed {result.trial.seed}",
            {"arm": result.trial.name, "seed": str(result.trial.seed)},
            {"arm": result.trial.name, **{key: own[key] for key in differing}},
            [*_rows(result), {"result": summarise(result.episodes)}],
        )
        for result, own in zip(results, settings, strict=True)
    ]
    shared = {key: value for key, value in settings[0].items() if key not in differing}
    log_family(name, {"sweep": name, "title": title}, shared, children)
