"""One MLflow run for each stage: in a local SQLite store, or wherever `MLFLOW_TRACKING_URI` points."""

import logging
import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

STORE = Path("mlruns")
LARGEST_ARTIFACT = 20 * 2**20  # bytes; data sets stay with DVC


def flattened(values: Mapping[str, Any], separator: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        inner = flattened(value, separator) if isinstance(value, Mapping) else {None: value}
        flat |= {key if name is None else key + separator + name: leaf for name, leaf in inner.items()}
    return flat


class Run:
    def __init__(self, mlflow: Any) -> None:
        self._mlflow = mlflow

    def log(self, values: Mapping[str, Any]) -> None:
        """Numbers, however nested, at the step `values["iteration"]` if there is one."""
        numbers = {name: value for name, value in flattened(values, "/").items() if isinstance(value, int | float)}
        self._mlflow.log_metrics(numbers, step=int(numbers.pop("iteration", 0)))

    def attach(self, folder: Path) -> None:
        for file in sorted(folder.iterdir()):
            if file.is_file() and file.stat().st_size <= LARGEST_ARTIFACT:
                self._mlflow.log_artifact(str(file))


@contextmanager
def tracked(experiment: str, name: str, params: Mapping[str, Any]) -> Iterator[Run]:
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    import mlflow  # it reads the variable on import

    logging.getLogger("mlflow").setLevel(logging.WARNING)
    artifacts = None
    if not os.environ.get("MLFLOW_TRACKING_URI"):
        STORE.mkdir(exist_ok=True)
        mlflow.set_tracking_uri(f"sqlite:///{STORE / 'mlflow.db'}")
        artifacts = (STORE / "artifacts").resolve().as_uri()
    if mlflow.get_experiment_by_name(experiment) is None:
        mlflow.create_experiment(experiment, artifacts)
    mlflow.set_experiment(experiment)
    with mlflow.start_run(run_name=name, tags={"stage": name, **_commit_tags()}):
        mlflow.log_params(flattened(params, "."))
        yield Run(mlflow)


def _commit_tags() -> dict[str, str]:
    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.strip()

    commit = git("rev-parse", "--verify", "--quiet", "HEAD")
    edited = git("status", "--porcelain", "--untracked-files=no")
    return {"mlflow.source.git.commit": commit, "uncommitted_changes": str(bool(edited))} if commit else {}
