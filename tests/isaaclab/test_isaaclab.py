"""What needs Isaac Lab's environment, besides the contract in test_physics.py."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from namespaces import LOOPBACK, addresses_contacted

from romnav.stages.launch import STAGES

pytestmark = pytest.mark.isaaclab


def test_the_shipped_walker_climbs_stairs(romnav_json):
    result = romnav_json("eval", "walker", "--physics", "isaaclab", "--episodes", 20)
    assert min(result["up"], result["down"]) >= 0.9 and result["velocity_error"] < 0.1


def test_the_smoke_dag_runs_on_it_and_contacts_only_loopback(new_project, tmp_path):
    project = new_project(tmp_path)
    project.edit("configs/smoke.yaml", "physics:\n", "physics: isaaclab\n")
    project.edit("romnav/robot/engines.py", "return MujocoPhysics(scenes, count, settings)", "raise SystemExit(9)")
    project.edit("configs/smoke.yaml", "\nsweeps:\n", "\nsweeps:\n  most_seeds: 1\n")
    for sweep in tmp_path.glob("configs/*sweeps/*.yaml"):  # the others would only repeat these kinds of trial
        if sweep.stem not in ("arms", "robust_stage", "semantic_branch"):
            sweep.unlink()
    assert project.repro() == set(STAGES) - {"train_walker"}
    evaluation = json.loads((tmp_path / "data/smoke/evaluate/metrics.json").read_text())
    assert evaluation["setup"]["engine"] == "isaaclab" and evaluation["arms"]["expert_hum"]["all"]["success"] > 0
    assert addresses_contacted(project, "python", "-m", "romnav", "stage", "gaits", "--profile", "smoke") <= LOOPBACK


def test_every_kernel_compiles_for_an_h100():
    """The simulator runs Python, so it cannot tell what the CUDA compiler would refuse."""
    script, real = Path(__file__).with_name("compile_kernels.py"), os.environ | {"NUMBA_ENABLE_CUDASIM": "0"}
    lines = subprocess.check_output([sys.executable, script], env=real, text=True).splitlines()
    assert {"_cast", "_spread_on_gpu", "_move", "_choose_starts", "_judge", "_observe_states"} <= set(lines)
