import json
import sqlite3
import subprocess
import sys
import time

import pytest
from namespaces import LOOPBACK, addresses_contacted

pytestmark = pytest.mark.slow


def stage(name):
    return "python", "-m", "romnav", "stage", name, "--profile", "smoke"


def test_stages_that_start_together_share_a_new_mlflow_store(tmp_path, monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    program = "from romnav.runs.tracking import tracked\nwith tracked('together', 'stage', {}): pass"
    started = [subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) for _ in range(3)]
    assert [process.wait() for process in started] == [0, 0, 0]
    assert sqlite3.connect(tmp_path / "mlruns/mlflow.db").execute("select count(*) from runs").fetchone() == (3,)


def test_a_stage_with_ray_and_mlflow_talks_only_to_loopback(project):
    addresses = addresses_contacted(project, *stage("scans"))
    assert addresses and addresses <= LOOPBACK


def test_a_training_killed_outright_resumes(project):
    project.edit("configs/smoke.yaml", "iterations: 4,", "iterations: 150,")
    checkpoints = project.root / "data/smoke/checkpoints/rom"
    with subprocess.Popen(stage("rom"), cwd=project.root, env=project.environment) as training:
        while training.poll() is None and not list(checkpoints.glob("rom-*.pt")):
            time.sleep(0.05)
        training.kill()
    assert training.returncode == -9
    project.run(*stage("rom"))
    project.edit("configs/smoke.yaml", "iterations: 150,", "iterations: 4,")

    assert json.loads((project.root / "data/smoke/rom/metrics.json").read_text())["iteration"] == 150
    assert not checkpoints.exists()
    query = "SELECT value FROM metrics WHERE key = 'time/rollout' AND step = 1 ORDER BY timestamp DESC LIMIT 2"
    resumed, killed = sqlite3.connect(project.root / "mlruns/mlflow.db").execute(query).fetchall()
    assert resumed == killed  # the first iteration was kept, not run again
    statuses = sqlite3.connect(project.root / "mlruns/mlflow.db").execute("SELECT DISTINCT status FROM runs")
    assert set(statuses) == {("FINISHED",), ("KILLED",)}


def test_runs_go_where_the_tracking_uri_points(project, tmp_path):
    project.run(*stage("gaits"), MLFLOW_TRACKING_URI=f"sqlite:///{tmp_path}/elsewhere.db")
    assert sqlite3.connect(tmp_path / "elsewhere.db").execute("SELECT name, status FROM runs").fetchall() == [
        ("gaits", "FINISHED")
    ]
