"""Run one stage: check the settings, open an MLflow run, and record what comes out."""

import inspect
import shutil
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from romnav.core.errors import RomnavError
from romnav.core.files import write_json
from romnav.core.tasks import Task
from romnav.runs.capacity import Needs
from romnav.runs.pool import Pool
from romnav.runs.record import current_commit, record
from romnav.runs.tracking import tracked
from romnav.stages.params import Params, load_params, shared_in
from romnav.stages.stage import Metrics, Stage

STAGES = (
    "tiles",
    "walker",
    "gaits",
    "scans",
    "encoders",
    "rom",
    "kickstart",
    "evaluate",
    "nav_report",
    "safety",
    "robustness",
    "sweeps",
    "ame",
    "semantic_teacher",
    "robust_teacher",
    "students",
    "hazards",
    "hazard_sweeps",
    "hazard_report",
    "waypoints",
    "strewn",
    "export",
    "report",
    "train_walker",
)


def _module(name: str) -> ModuleType:
    return import_module(f"romnav.stages.{name}")


def sections_of(name: str) -> list[str]:
    """A stage's `run` names the sections of `params.yaml` that it gets, so it can read no others."""
    return list(inspect.signature(_module(name).run).parameters)[1:]


def needs_of(params: Params, values: dict[str, Any]) -> Needs:
    """A stage that learns or simulates the G1 gets the profile's cores. Isaac Lab gets a GPU if the profile has any."""
    shared = shared_in(values)
    on_gpu = "cuda" in shared.get("device", ()) or (params.device == "cuda" and "isaaclab" in shared.get("physics", ()))
    return Needs(params.cores if shared else 1, int(on_gpu))


def launch(name: str, profile: str) -> None:
    if name not in STAGES:
        raise RomnavError(f"there is no stage {name!r}; choose from {', '.join(STAGES)}")
    started, params = time.monotonic(), load_params(profile)
    settings, data = {section: getattr(params, section) for section in sections_of(name)}, Path("data", profile)
    commit, values = current_commit(), params.model_dump(mode="json", include=set(settings))
    with tracked(f"romnav-{profile}", name, values) as run, Pool(needs_of(params, values)) as pool:
        stage = Stage(data, data / name, data / "checkpoints" / name, run.log, run.log_family, pool.spread)
        stage.out.mkdir(parents=True, exist_ok=True)
        if hasattr(_module(name), "READS"):
            reads = [*(data / path for path in _module(name).READS), stage.checkpoints]
            workers, call = max(shared_in(values).get("workers", [1])), partial(_as_one_task, name, stage[:3], settings)
            (metrics,) = pool.spread(
                [Task(call, reads, [stage.out, stage.checkpoints], None, run.log, workers)], name, 1
            )
        else:
            metrics = _module(name).run(stage, **settings)
        write_json(stage.out / "metrics.json", metrics)
        write_json(stage.out / "record.json", record(commit, values, time.monotonic() - started))
        run.log({"result": metrics, "seconds": time.monotonic() - started})
        run.attach(stage.out)
    shutil.rmtree(stage.checkpoints, ignore_errors=True)


def _as_one_task(name: str, folders: tuple[Path, ...], settings: dict[str, Any], log: Callable[..., None]) -> Metrics:
    return _module(name).run(Stage._make([*folders, log, None, None]), **settings)
