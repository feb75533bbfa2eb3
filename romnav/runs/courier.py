"""Deliver one run's events to MLflow: a local SQLite store, or wherever `MLFLOW_TRACKING_URI` points.

Delivering them again adds nothing, so a delivery that broke off can start over.
"""

import logging
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from filelock import FileLock

STORE = Path("mlruns")
Event = dict[str, Any]  # its `kind` names the method that delivers it, which takes the other fields


def server() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


class Courier:
    def __init__(self, folder: Path) -> None:
        """`folder` holds the run's files, and its name identifies the run."""
        self._folder, self._experiment, self._run = folder, "", ""

    def deliver(self, event: Event) -> None:
        getattr(self, f"_{event['kind']}")(**{name: value for name, value in event.items() if name != "kind"})

    def _start(self, time: int, experiment: str, name: str, tags: dict[str, str], params: dict[str, str]) -> None:
        os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")  # its own would hold up training for minutes
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")
        from mlflow import MlflowClient  # it reads the variables on import

        logging.getLogger("mlflow").setLevel(logging.WARNING)
        # Two stages that start together would both make a new store's tables.
        with ExitStack() if server() else FileLock(STORE / "setup.lock"):
            self._client = client = MlflowClient(server() or f"sqlite:///{STORE / 'mlflow.db'}")
            found, files = client.get_experiment_by_name(experiment), (STORE / "artifacts").resolve().as_uri()
            self._experiment = (
                found.experiment_id if found else client.create_experiment(experiment, None if server() else files)
            )
        self._run, _ = self._open(self._folder.name, time, name, tags, params)

    def _rows(self, time: int, rows: list[tuple[dict[str, float], int]], run: str | None = None) -> None:
        from mlflow.entities import Metric

        metrics = [Metric(name, value, time, step) for numbers, step in rows for name, value in numbers.items()]
        self._client.log_batch(run or self._run, metrics)

    def _file(self, time: int, name: str) -> None:
        self._client.log_artifact(self._run, str(self._folder / "files" / name))

    def _family(self, time: int, key: str, parent: dict[str, Any], children: list[dict[str, Any]]) -> None:
        parent_run, is_whole = self._open(key, time, **parent)
        if is_whole:
            return
        for number, child in enumerate(children):
            tags = child["tags"] | {"mlflow.parentRunId": parent_run}
            run, _ = self._open(f"{key}-{number}", time, child["name"], tags, child["params"])
            self._rows(time, child["rows"], run)
            self._client.set_terminated(run, "FINISHED", time)
        self._client.set_terminated(parent_run, "FINISHED", time)

    def _end(self, time: int, status: str) -> None:
        self._client.set_terminated(self._run, status, time)

    def _open(self, key: str, time: int, name: str, tags: dict[str, str], params: dict[str, str]) -> tuple[str, bool]:
        """The run with this key, which is made if need be; and whether it has finished."""
        from mlflow.entities import Param

        found = self._client.search_runs([self._experiment], f"tags.`romnav.key` = '{key}'")
        run = found[0] if found else self._client.create_run(self._experiment, time, tags | {"romnav.key": key}, name)
        self._client.log_batch(run.info.run_id, params=[Param(*pair) for pair in params.items()])
        return run.info.run_id, run.info.status == "FINISHED"
