"""Run one stage: check the settings, open an MLflow run, and record what comes out."""

import inspect
import shutil
import time
from importlib import import_module
from pathlib import Path

from romnav.core.errors import RomnavError
from romnav.core.files import write_json
from romnav.runs.record import current_commit, record
from romnav.runs.tracking import tracked
from romnav.stages.params import load_params
from romnav.stages.stage import Stage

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
    "report",
    "train_walker",
)


def sections_of(name: str) -> list[str]:
    """A stage's `run` names the sections of `params.yaml` that it gets, so it can read no others."""
    return list(inspect.signature(import_module(f"romnav.stages.{name}").run).parameters)[1:]


def launch(name: str, profile: str) -> None:
    if name not in STAGES:
        raise RomnavError(f"there is no stage {name!r}; choose from {', '.join(STAGES)}")
    started, params = time.monotonic(), load_params(profile)
    settings = {section: getattr(params, section) for section in sections_of(name)}
    data = Path("data", profile).resolve()
    commit, values = current_commit(), params.model_dump(mode="json", include=set(settings))
    with tracked(f"romnav-{profile}", name, values) as run:
        stage = Stage(data, data / name, data / "checkpoints" / name, run.log)
        stage.out.mkdir(parents=True, exist_ok=True)
        metrics = import_module(f"romnav.stages.{name}").run(stage, **settings)
        write_json(stage.out / "metrics.json", metrics)
        write_json(stage.out / "record.json", record(commit, values, time.monotonic() - started))
        run.log({"result": metrics, "seconds": time.monotonic() - started})
        run.attach(stage.out)
    shutil.rmtree(stage.checkpoints, ignore_errors=True)
