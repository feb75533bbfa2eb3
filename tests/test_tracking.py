import os
import socket
import sqlite3
import subprocess
import sys

import pytest
from namespaces import wait_until

from romnav.runs import courier
from romnav.runs.outbox import deliver_leftovers
from romnav.runs.tracking import tracked

CHILDREN = [(f"arm {number}", {}, {"rate": number}, [{"iteration": 1, "loss": number}]) for number in range(3)]


@pytest.fixture
def query(tmp_path, monkeypatch):
    """MLflow remembers a store by its URI, so each test names its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/store.db")
    return lambda statement: sqlite3.connect(tmp_path / "store.db").execute(statement).fetchall()


def test_a_delivery_that_breaks_off_starts_over_and_repeats_nothing(query, monkeypatch):
    opened, real = [], courier.Courier._open

    def breaking(self, *arguments, **named):
        opened.append(real(self, *arguments, **named))
        if len(opened) > 3:
            raise ConnectionError
        return opened[-1]

    with monkeypatch.context() as outage:
        outage.setattr(courier.Courier, "_open", breaking)
        with tracked("study", "stage", {"a": {"b": 1}}) as run:
            run.log({"iteration": 1, "reward": 2.0})
            assert deliver_leftovers() == (0, 0)  # a living run is left alone
            run.log_family("sweep", {}, {}, CHILDREN)
            run.log({"iteration": 2, "reward": 3.0})
    assert ("RUNNING",) in query("SELECT status FROM runs")
    assert deliver_leftovers() == (1, 0)
    assert query("SELECT count(*), status FROM runs GROUP BY status") == [(5, "FINISHED")]
    assert query("SELECT key, count(*) FROM metrics GROUP BY key") == [("loss", 3), ("reward", 2)]


@pytest.mark.parametrize(("error", "status"), [(ValueError, "FAILED"), (KeyboardInterrupt, "KILLED")])
def test_a_run_ends_as_its_stage_did(query, error, status):
    with pytest.raises(error), tracked("study", "stage", {}):
        raise error
    assert query("SELECT status FROM runs") == [(status,)]


@pytest.mark.slow
def test_an_unreachable_server_loses_no_training_and_gets_the_run_later(project, tmp_path):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    away = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{port}"}
    (project.root / "data/smoke/rom/policy.safetensors").unlink()
    done = project.run("python", "-m", "romnav", "stage", "rom", "--profile", "smoke", **away)
    assert done.stderr.count("MLflow failed") == 1 and (project.root / "data/smoke/rom/policy.safetensors").exists()
    assert "are kept" in project.run("python", "-m", "romnav", "sync", check=False, **away).stderr

    command = (
        sys.executable,
        "-m",
        "mlflow",
        "server",
        "--workers=1",
        f"--port={port}",
        "--backend-store-uri=sqlite:///runs.db",
    )
    quiet = project.environment | {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with subprocess.Popen(command, cwd=tmp_path, env=quiet, start_new_session=True) as server:
        try:
            wait_until(answers)
            assert "1 run(s) delivered" in project.run("python", "-m", "romnav", "sync", **away).stdout
        finally:
            os.killpg(server.pid, 9)
    store = sqlite3.connect(tmp_path / "runs.db")
    assert store.execute("SELECT name, status FROM runs").fetchall() == [("rom", "FINISHED")]
    assert store.execute("SELECT count(*) FROM metrics WHERE key = 'loss/value'").fetchone() == (4,)
    assert list(tmp_path.rglob("policy.safetensors"))
