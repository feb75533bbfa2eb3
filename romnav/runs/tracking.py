"""One MLflow run for each stage: in a local SQLite store, or wherever `MLFLOW_TRACKING_URI` points."""

import logging
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from romnav.runs.record import current_commit

Child = tuple[str, dict[str, str], Mapping[str, Any], Sequence[Mapping[str, Any]]]  # name, tags, params, metric rows
STORE = Path("mlruns")
LARGEST_ARTIFACT = 20 * 2**20  # bytes; data sets stay with DVC


def flattened(values: Mapping[str, Any], separator: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        inner = flattened(value, separator) if isinstance(value, Mapping) else {None: value}
        flat |= {key if name is None else key + separator + name: leaf for name, leaf in inner.items()}
    return flat


def _numbers_and_step(values: Mapping[str, Any]) -> tuple[dict[str, float], int]:
    """MLflow allows few characters in a name, and users name their arms."""
    flat = flattened(values, "/").items()
    numbers = {re.sub(r"[^\w /-]", "_", name)[:250]: value for name, value in flat if isinstance(value, int | float)}
    return numbers, int(numbers.pop("iteration", 0))


class Run:
    def __init__(self, mlflow: Any) -> None:
        self._mlflow = mlflow

    def log(self, values: Mapping[str, Any]) -> None:
        """Numbers, however nested, at the step `values["iteration"]` if there is one."""
        self._mlflow.log_metrics(*_numbers_and_step(values))

    def attach(self, folder: Path) -> None:
        for file in sorted(folder.iterdir()):
            if file.is_file() and file.stat().st_size <= LARGEST_ARTIFACT:
                self._mlflow.log_artifact(str(file))


@contextmanager
def tracked(experiment: str, name: str, params: Mapping[str, Any]) -> Iterator[Run]:
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    import mlflow  # it reads the variable on import

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    artifacts, turn = None, ExitStack()
    if not os.environ.get("MLFLOW_TRACKING_URI"):
        STORE.mkdir(exist_ok=True)
        mlflow.set_tracking_uri(f"sqlite:///{STORE / 'mlflow.db'}")
        artifacts = (STORE / "artifacts").resolve().as_uri()
        turn.enter_context(FileLock(STORE / "setup.lock"))  # two stages that start together would both make the tables
    with turn:
        if mlflow.get_experiment_by_name(experiment) is None:
            mlflow.create_experiment(experiment, artifacts)
    mlflow.set_experiment(experiment)
    with mlflow.start_run(run_name=name, tags={"stage": name, **_commit_tags()}):
        mlflow.log_params(flattened(params, "."))
        yield Run(mlflow)


def log_family(name: str, tags: dict[str, str], params: Mapping[str, Any], children: Sequence[Child]) -> None:
    """A finished run with finished children, beside the stage's own run in its experiment."""
    import mlflow
    from mlflow.entities import Metric, Param

    client, stage_run, now = mlflow.MlflowClient(), mlflow.active_run(), int(time.time() * 1000)
    assert stage_run

    def finished(name: str, tags: dict[str, str], params: Mapping[str, Any], rows: Sequence[Mapping[str, Any]]) -> str:
        run = client.create_run(stage_run.info.experiment_id, tags=tags | commit_tags, run_name=name).info.run_id
        steps = map(_numbers_and_step, rows)
        metrics = [Metric(key, value, now, step) for numbers, step in steps for key, value in numbers.items()]
        client.log_batch(run, metrics, [Param(key, str(value)) for key, value in params.items()])
        client.set_terminated(run)
        return str(run)

    commit_tags = _commit_tags()
    parent = finished(name, tags, params, [])
    for child_name, child_tags, child_params, rows in children:
        finished(child_name, tags | child_tags | {"mlflow.parentRunId": parent}, child_params, rows)


def _commit_tags() -> dict[str, str]:
    commit, edited = current_commit()
    return {"mlflow.source.git.commit": commit, "uncommitted_changes": str(edited)} if commit else {}
