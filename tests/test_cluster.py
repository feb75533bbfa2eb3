"""Stages on a head and two workers. The head has no cores, and no node can see another's folders."""

import contextlib
import json
import os
import shutil
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pytest
from namespaces import WORKER_RAY, Machine, wait_until

from romnav.core import jit
from romnav.core.files import file_digest
from romnav.core.tables import read_csv
from romnav.evaluate.outcomes import read_outcomes

pytestmark = pytest.mark.slow


class Cluster:
    def __init__(self, project, scratch):
        self.project, self.data, self._scratch, self.workers = project, project.root / "data/smoke", scratch, []
        (scratch / "home").mkdir()
        (scratch / "tmp").mkdir()
        (scratch / "home/ray_bootstrap_config.yaml").write_text("max_workers: 0\n")  # so Ray asks no cloud
        self._environment = project.environment | {
            "HOME": str(scratch / "home"),
            "TMPDIR": str(scratch / "tmp"),
            "NUMBA_CACHE_DIR": str(jit.CACHE),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_MODE": "disabled",
            "RAY_health_check_period_ms": "1000",
            "GLOO_SOCKET_IFNAME": "lo",
        }
        self.head = Machine(self._environment, [scratch / "tmp"])
        self.head.run("ray", "start", "--head", "--num-cpus=0", "--include-dashboard=false", *self._node(1))

    def _node(self, number):
        ports = f"--min-worker-port={10000 + 500 * number}", f"--max-worker-port={10499 + 500 * number}"
        return f"--node-ip-address=127.0.0.{number}", "--object-store-memory=200000000", *ports

    def add_worker(self):
        self.workers.append(Machine(self._environment, [self._scratch / "tmp", self.project.root], self.head))
        self.workers[-1].run(
            "python",
            WORKER_RAY,
            "start",
            "--address=127.0.0.1:6379",
            "--num-cpus=1",
            *self._node(1 + len(self.workers)),
        )

    def start(self, stage):
        return self.head.start(*self._command(stage), cwd=self.project.root, RAY_ADDRESS="127.0.0.1:6379")

    def run(self, stage, **options):
        return self.python(*self._command(stage)[1:], **options)

    def python(self, *arguments, **options):
        return self.head.run("python", *arguments, cwd=self.project.root, RAY_ADDRESS="127.0.0.1:6379", **options)

    def _command(self, stage):
        return "python", "-m", "romnav", "stage", stage, "--profile", "smoke"

    def query(self, statement):
        return sqlite3.connect(self.project.root / "mlruns/mlflow.db").execute(statement).fetchall()

    @contextlib.contextmanager
    def edited(self, name, old, new):
        before = (self.project.root / name).read_text()
        self.project.edit(name, old, new)
        yield
        (self.project.root / name).write_text(before)


@pytest.fixture(scope="module")
def cluster(project, new_project, tmp_path_factory):
    """Its project starts with the data of a run on one machine."""
    copy = new_project(tmp_path_factory.mktemp("clustered"))
    shutil.copytree(project.root / "data", copy.root / "data", ignore=shutil.ignore_patterns("trials"))
    with TemporaryDirectory() as scratch:  # a short path, for Ray's sockets
        cluster = Cluster(copy, Path(scratch))
        try:
            cluster.add_worker()
            cluster.add_worker()
            yield cluster
        finally:
            for machine in (*cluster.workers, cluster.head):
                machine.power_off()


def digests(folder):
    return {file.relative_to(folder): file_digest(file) for file in folder.rglob("*.parquet")}


def test_tasks_reach_both_nodes_with_the_drivers_code_and_none_of_its_folders(cluster):
    program = """
import json, os, time, ray, romnav.core.limits
from romnav.core.tasks import Task
from romnav.runs.capacity import Needs
from romnav.runs.pool import Pool
project = os.getcwd()
def look():
    time.sleep(2)
    return ray.util.get_node_ip_address(), os.listdir(project), romnav.core.limits.EDITED
with Pool(Needs(1, 0)) as pool:
    print("seen", json.dumps(pool.spread([Task(look)] * 6, "looks", 6)))
"""
    with cluster.edited("romnav/core/limits.py", "\n\n", "\n\nEDITED = 7\n"):
        seen = json.loads(cluster.python("-c", program).split("seen ")[1].splitlines()[0])
    assert {(node, tuple(files), edit) for node, files, edit in seen} == {("127.0.0.2", (), 7), ("127.0.0.3", (), 7)}


@pytest.mark.parametrize("stage", ["tiles", "scans"])
def test_generated_data_does_not_depend_on_the_workers(cluster, stage):
    alone = digests(cluster.data / stage)
    shutil.rmtree(cluster.data / stage)
    with cluster.edited("romnav/stages/tiles.py", "TILES_PER_TASK = 32", "TILES_PER_TASK = 2"):
        cluster.run(stage)
    assert len(alone) >= 5 and digests(cluster.data / stage) == alone


def test_an_evaluation_fans_out_and_gives_the_same_episodes(cluster):
    def times():
        return [read_outcomes(cluster.data / f"evaluate/episodes/{arm}.parquet").episodes["path"] for arm in arms]

    arms = "expert_cyl", "expert_hum", "rom_cyl"
    alone = times()
    shutil.rmtree(cluster.data / "evaluate")
    cluster.run("evaluate")
    np.testing.assert_allclose(times(), alone, rtol=0.02)
    assert (cluster.data / "evaluate/footage.parquet").exists()


def test_a_request_that_can_never_be_met_fails_with_its_cause(cluster):
    three = "robots: 12, steps: 8, batches: 6", "workers: 3, robots: 18, steps: 8, batches: 6"
    for old, new, cause in (("device:", "device: cuda", "1 GPU(s)"), (*three, "needs 3 worker(s)")):
        with cluster.edited("configs/smoke.yaml", old, new):
            output = cluster.run("rom", fails=True)
        assert cause in output and "cannot grow" in output and "Traceback" not in output


def test_the_encoders_train_data_parallel(cluster):
    alone = read_csv(cluster.data / "encoders/lidar.csv")
    shutil.rmtree(cluster.data / "encoders")
    with cluster.edited("configs/smoke.yaml", "workers:", "workers: 2"):
        cluster.run("encoders")
    together = read_csv(cluster.data / "encoders/lidar.csv")
    assert together["loss/range"] == pytest.approx(alone["loss/range"], rel=0.15)
    assert (together["loss/range"] != alone["loss/range"]).all()  # it saw half of each batch


def test_ppo_on_two_nodes_outlives_one_of_them(cluster):
    with cluster.edited("configs/smoke.yaml", "iterations: 4,", "workers: 2, iterations: 60,"):
        training = cluster.start("rom")
        wait_until(lambda: list(cluster.data.glob("checkpoints/rom/rom-*.pt")))
        cluster.workers[0].power_off()
        assert training.poll() is None
        cluster.add_worker()
        assert training.wait(600) == 0, training.output()
    assert read_csv(cluster.data / "rom/curves.csv")["iteration"].tolist() == list(range(1, 61))
    first_steps = "SELECT count(*) FROM metrics WHERE key = 'time/rollout' AND step = 1"
    assert cluster.query(first_steps) == [(1,)]  # it resumed


def test_a_sweep_outlives_a_worker_and_its_driver_and_no_trial_is_lost_repeated_or_left_running(cluster):
    def finished():
        return {
            file.parent.name: file.stat().st_mtime_ns
            for file in cluster.data.glob("trials/*/curves.csv")
            if file.with_name("done").exists()
        }

    def kill_a_busy_worker():
        for process in cluster.workers[-1].processes():
            with contextlib.suppress(psutil.Error):
                if "_alone" in "".join(process.cmdline()):
                    return process.kill() or True
        return False

    for file in cluster.project.root.glob("configs/sweeps/[!s]*.yaml"):
        file.unlink()
    launcher = cluster.start("sweeps")
    wait_until(kill_a_busy_worker)
    before = wait_until(lambda: len(found := finished()) >= 3 and found)
    os.kill(psutil.Process(launcher.pid).children()[0].pid, 9)
    launcher.wait()
    assert cluster.query("SELECT name FROM runs WHERE status = 'RUNNING'") == [("sweeps",)]
    cluster.run("sweeps")
    cluster.run("sweeps")
    assert len(finished()) == 8 and finished().items() > before.items()
    trials = cluster.query("SELECT name FROM runs WHERE name LIKE '%, seed %' AND status = 'FINISHED'")
    assert len(trials) == len(set(trials)) == 8
    stage_runs = "SELECT status FROM runs WHERE name = 'sweeps' OR status = 'RUNNING' ORDER BY start_time"
    assert cluster.query(stage_runs) == [("KILLED",), ("FINISHED",), ("FINISHED",)]
