"""Ray's cluster launcher, and what stages ask of a cluster."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from namespaces import WORKER_RAY, Machine, wait_until
from ruamel.yaml import YAML

from romnav import RomnavError
from romnav.core import jit
from romnav.runs import capacity
from romnav.runs.capacity import Group, Needs, Vigil
from romnav.stages.params import load_params

FILES = "Makefile", "README.md", "pyproject.toml", "requirements.lock", "requirements-isaaclab.lock"


def test_the_cluster_files_are_valid_and_the_papers_profile_fits_the_gpu_one(root, tmp_path, monkeypatch):
    program = "import sys, json, yaml; from ray.autoscaler._private.util import prepare_config, validate_config\n"
    program += "validate_config(config := prepare_config(yaml.safe_load(open(sys.argv[1]))))\n"
    program += "json.dump(config, open(sys.argv[2], 'w'))"
    monkeypatch.setenv("HOME", str(tmp_path))
    groups = {}
    for name in ("gpu", "local"):  # as the launcher leaves each on the head
        command = sys.executable, "-c", program, f"cluster/{name}.yaml", tmp_path / "ray_bootstrap_config.yaml"
        subprocess.run(command, cwd=root, check=True)
        groups[name] = capacity.launched_groups()
    assert groups["local"] == [Group({}, 2)]
    gpu, local = (YAML(typ="safe").load(root / f"cluster/{name}.yaml") for name in ("gpu", "local"))
    assert gpu["file_mounts"] == local["file_mounts"] and all(
        (root / path).exists() for path in gpu["file_mounts"].values()
    )
    paper = load_params("paper", root)
    assert sum(Needs(paper.cores, 1).fits(resources) * most for resources, most in groups["gpu"]) == 8 >= paper.workers


HEAD, GPU_NODE = {"CPU": 8}, {"CPU": 16, "GPU": 1}


@pytest.mark.parametrize(
    ("nodes", "groups", "verdict"),
    [
        ([HEAD, GPU_NODE, GPU_NODE], [], None),
        ([HEAD, GPU_NODE], [], "cannot grow"),
        ([HEAD, {"CPU": 4, "GPU": 8}], [], "cannot grow"),
        ([HEAD], [Group(HEAD, math.inf), Group(GPU_NODE, 1)], "cannot grow"),
        ([HEAD], [Group(HEAD, 1), Group(GPU_NODE, 8)], "no more came in 61 minutes"),
        ([HEAD], [Group({}, 3)], "no more came"),
        ([HEAD, HEAD, HEAD], [Group({}, 3)], "cannot grow"),
    ],
)
def test_two_gpu_workers_wait_only_for_machines_that_may_come(monkeypatch, nodes, groups, verdict):
    def said_after(seconds):
        monkeypatch.setattr(capacity.time, "monotonic", lambda: 0)
        vigil = Vigil(Needs(16, 1))
        monkeypatch.setattr(capacity.time, "monotonic", lambda: seconds)
        try:
            return vigil.check(2, nodes, groups)
        except RomnavError as error:
            return str(error)

    assert (said_after(60) is not None) == (verdict == "cannot grow")
    assert verdict in said_after(3660) if verdict else said_after(3660) is None


@pytest.fixture
def lab():
    """A laptop, and two machines that run sshd, each with its own home."""
    if not (sshd := shutil.which("sshd", path="/usr/sbin")) or not shutil.which("rsync"):
        pytest.skip("needs sshd and rsync")
    with TemporaryDirectory() as folder:
        scratch, machines = Path(folder), []
        (scratch / "tmp").mkdir()
        variables = {
            "TMPDIR": scratch / "tmp",
            "NUMBA_CACHE_DIR": jit.CACHE,
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": 0,  # so that Ray keeps to loopback
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin:/usr/sbin",
        }
        try:
            for number, home in enumerate(scratch / name for name in ("laptop", "head", "worker")):
                (home / "romnav/.venv").mkdir(parents=True)
                for name in ("bin", "lib", "pyvenv.cfg"):  # this environment stands in for the one that it would build
                    (home / "romnav/.venv" / name).symlink_to(Path(sys.prefix, name))
                (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")  # so Ray asks no cloud
                (home / ".bashrc").write_text("".join(f"export {name}={value}\n" for name, value in variables.items()))
                (home / "passwd").write_text(f"root:x:0:0::{home}:/bin/bash\nsshd:x:100:65534::/run/sshd:/bin/false\n")
                environment = {name: str(value) for name, value in variables.items()} | {"HOME": str(home)}
                machines.append(machine := Machine(environment, [scratch / "tmp", "/run"], next(iter(machines), None)))
                machine.run("touch", "-d", "tomorrow", home / "romnav/.venv/.installed")
                if number == 0:
                    machine.run("ssh-keygen", "-t", "ed25519", "-N", "", "-f", scratch / "key")
                    continue
                options = f"ListenAddress=127.0.0.{number}", f"AuthorizedKeysFile={scratch}/key.pub", "StrictModes=no"
                machine.run("sh", "-c", f"mkdir /run/sshd && mount --bind {home}/passwd /etc/passwd")
                machine.run(sshd, "-f", "/dev/null", "-h", scratch / "key", *(f"-o{option}" for option in options))
            yield scratch, machines[0], machines[2]
        finally:
            for machine in reversed(machines):
                machine.power_off()


@pytest.mark.slow
def test_ray_submit_runs_the_pipeline_and_never_stale_code(lab, new_project, root, tmp_path):
    (scratch, laptop, worker), project = lab, new_project(tmp_path, FILES)
    shutil.copytree(root / "cluster", tmp_path / "cluster")
    edits = {
        "HEAD_ADDRESS": "127.0.0.1",
        "WORKER_ADDRESS": "127.0.0.2",
        "USER": "root",
        "~/.ssh/romnav": f"{scratch}/key",
    }
    for old, new in edits.items():
        project.edit("cluster/local.yaml", old, new)
    project.edit(
        "cluster/local.yaml", "ray start --address", f"python {WORKER_RAY} start --node-ip-address=127.0.0.2 --address"
    )
    remote = scratch / "head/romnav"

    def submit(*options, arguments=("scans",), **more):
        command = "ray", "submit", "cluster/local.yaml", "cluster/run.py", *options, "--", "--profile", "smoke"
        return laptop.run(*command, *arguments, cwd=tmp_path, **more)

    (tmp_path / "configs/sweeps/dropped.yaml").write_text("title: Soon gone\nseeds: [0]\narms: {one: {}}\n")
    submit("--start")
    assert json.loads((remote / "data/smoke/scans/metrics.json").read_text())["images"] == 256
    wait_until(lambda: any("raylet" in process.name() for process in worker.processes()), 120)
    assert not list((scratch / "worker/romnav/romnav").iterdir())  # so it has no code that could go stale

    project.edit("romnav/stages/scans.py", '{"images":', '{"pictures":')
    (tmp_path / "configs/sweeps/dropped.yaml").unlink()
    assert "its --start option" in submit(fails=True)
    project.run("dvc", "remote", "add", "--default", "store", scratch / "store")
    output = submit("--start", arguments=("scans", "--push"))
    assert "tiles' didn't change" in output and not (remote / "configs/sweeps/dropped.yaml").exists()
    assert len(list((scratch / "store/files").rglob("*.dir"))) == 4  # the folders of `tiles` and `scans`

    for folder in ("data", "pipelines", ".dvc/cache"):
        laptop.run("ray", "rsync-down", "cluster/local.yaml", f"~/romnav/{folder}/", folder, cwd=tmp_path)
    assert json.loads((tmp_path / "data/smoke/scans/metrics.json").read_text())["pictures"] == 256
    assert "up to date" in project.run("dvc", "status", "pipelines/smoke/dvc.yaml:scans").stdout
