import json
import re
import subprocess
import sys
from importlib import import_module

import imageio.v2 as imageio
import numpy as np
import psutil
import pytest
from ruamel.yaml import YAML

from romnav.core.sources import source_files
from romnav.stages.launch import STAGES, needs_of, sections_of
from romnav.stages.params import load_params, shared_in

IN_THE_DAG = set(STAGES) - {"train_walker"}


@pytest.fixture(scope="module")
def declared(root):
    files = root / "dvc.yaml", root / "pipelines/walker/dvc.yaml"
    return {name: stage for file in files for name, stage in YAML(typ="safe").load(file)["stages"].items()}


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_declares_the_code_that_it_imports_and_no_more(root, declared, stage):
    code = {root / dep for dep in declared[stage]["deps"] if dep.startswith("romnav/")}
    imported = source_files(root / f"romnav/stages/{stage}.py")
    assert {file for file in imported if not code & {file, *file.parents}} == set()
    assert {dep for dep in code if dep.suffix == ".py"} - imported == set()


def test_the_import_scan_finds_what_python_loads(root):
    files = "(module.__file__ for name, module in sys.modules.items() if name.startswith('romnav.'))"
    program = f"import sys, romnav.stages.kickstart; print(*{files}, sep=chr(10))"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=root).splitlines()
    expected = set(map(str, source_files(root / "romnav/stages/kickstart.py")))
    on_first_use = set(map(str, root.glob("romnav/robot/isaac/[!_]*.py")))
    assert {file for file in loaded if not file.endswith("__init__.py")} | on_first_use == expected


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_declares_the_settings_that_it_gets(declared, params, stage):
    files = ("params.yaml", "configs/${profile}.yaml") if sections_of(stage) else ()
    shared = shared_in(params.model_dump(include=set(sections_of(stage))))
    assert declared[stage].get("params", []) == [{file: sections_of(stage) + sorted(shared)} for file in files]


@pytest.mark.parametrize("stage", [name for name in STAGES if hasattr(import_module(f"romnav.stages.{name}"), "READS")])
def test_a_stage_that_moves_to_a_worker_takes_its_declared_inputs(declared, stage):
    data = [dep.removeprefix("data/${profile}/") for dep in declared[stage]["deps"] if dep.startswith("data/")]
    assert list(import_module(f"romnav.stages.{stage}").READS) == data


def test_stages_ask_for_gpus_by_profile(root):
    def asking(profile):
        params = load_params(profile, root)
        return {name for name in STAGES if needs_of(params, params.model_dump(include=set(sections_of(name)))).gpus}

    assert asking("full") == set()
    assert set(STAGES) - asking("paper") == {"tiles", "scans", "nav_report", "export", "report"}


def test_the_smoke_dag_makes_a_table_a_video_and_a_page(project):
    assert project.first_run == IN_THE_DAG
    data = project.root / "data/smoke"
    arms = json.loads((data / "evaluate/metrics.json").read_text())["arms"]
    assert arms["expert_cyl"]["all"]["success"] > 0
    assert all(arms[arm]["all"]["episodes"] == 6 for arm in ("rom_cyl", "rom_hum", "rom_nav"))
    frames = imageio.mimread(data / "nav_report/video.mp4", memtest=False)
    assert np.abs(np.int16(frames[0]) - frames[-1]).max() > 50
    page = (data / "nav_report/index.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("RoM (cyl)", "RoM (hum)", "RoM-Nav", "SR@120", "data:video/mp4"))
    assert "http" not in re.sub(r'"data:[^"]*"', "", page)


def test_ray_stops_with_its_stage(project):
    assert [p.info for p in psutil.process_iter(["cwd", "name"]) if p.info["cwd"] == str(project.root)] == []


def test_every_stage_is_in_mlflow_with_params_curves_commit_and_artifacts(project, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{project.root}/mlruns/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("romnav-smoke").experiment_id], "status = 'FINISHED'")
    first = {run.info.run_name: run for run in runs if "sweep" not in run.data.tags}  # they come newest first
    assert first.keys() == IN_THE_DAG
    rom = first["rom"]
    assert rom.data.params["rom.ppo.iterations"] == "4"
    assert rom.data.tags["mlflow.source.git.commit"] == project.run("git", "rev-parse", "HEAD").stdout.strip()
    assert [point.step for point in client.get_metric_history(rom.info.run_id, "loss/value")] == [1, 2, 3, 4]
    record = json.loads((project.root / "data/smoke/rom/record.json").read_text())
    assert record["commit"] == rom.data.tags["mlflow.source.git.commit"]
    assert record["settings"]["rom"]["ppo"]["iterations"] == 4
    assert "policy.safetensors" in [artifact.path for artifact in client.list_artifacts(rom.info.run_id)]


def test_a_sweep_is_a_parent_run_whose_children_compare(project, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{project.root}/mlruns/mlflow.db")
    experiments = [client.get_experiment_by_name("romnav-smoke").experiment_id]
    parent = client.search_runs(experiments, "run_name = 'sampling'")[0]
    children = client.search_runs(experiments, f"tags.`mlflow.parentRunId` = '{parent.info.run_id}'")
    arms = {(run.data.tags["arm"], run.data.tags["seed"]): run.data for run in children}
    assert arms.keys() == {(arm, seed) for arm in ("RoM", "Uniform", "NoCap", "UniformNoCap") for seed in "01"}
    differing = {"arm", "rom.seed", "kickstart.seed", "task.sampling.flight_spawns", "task.sampling.cap_on"}
    assert all(data.params.keys() == differing and "result/all/sr45" in data.metrics for data in arms.values())
    assert arms["NoCap", "1"].params["task.sampling.cap_on"] == "straight_line"


def test_the_safety_stage_runs_both_arms_in_each_room(project):
    data = project.root / "data/smoke/safety"
    rooms = json.loads((data / "metrics.json").read_text())["rooms"]
    assert [(name, room["filtered"]["episodes"]) for name, room in rooms.items()] == [
        ("solid", 2),
        ("unseen", 2),
        ("tubes", 2),
    ]
    assert imageio.imread(data / "rooms.png").std() > 10


def test_the_hazard_stages_make_every_arms_table_a_video_and_a_page(project):
    data = project.root / "data/smoke"
    results = json.loads((data / "hazards/metrics.json").read_text())
    assert results.keys() == {"oracle", "student", "elevation", "true_maps", "blanked", "walker", "closed"}
    assert results["student"].keys() == {"0", "1"}
    assert results["oracle"]["1"]["L2"]["terrains"].keys() == {"uneven", "stairs", "stakes", "stonebridge"}
    assert results["oracle"]["0"]["L2"]["progress"] > 0
    frames = imageio.mimread(data / "hazard_report/video.mp4", memtest=False)
    assert frames[0].shape == (60, 120, 3) and np.abs(np.int16(frames[0]) - frames[-1]).max() > 50
    page = (data / "hazard_report/index.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("Elevation-only", "Closed", "Latest frame only", "data:video/mp4"))


def test_the_waypoint_and_strewn_stages_reach_the_report(project):
    data = project.root / "data/smoke"
    waypoints, strewn = (json.loads((data / name / "metrics.json").read_text()) for name in ("waypoints", "strewn"))
    headline = "student-replan-visual_pose-1x-5"
    assert len(waypoints["arms"]) == 10 and waypoints["arms"][headline]["episodes"] == 2
    assert headline in waypoints["minus_open_loop"].keys() & waypoints["minus_elevation"].keys()
    assert all(
        {"safe_success", "touches"} <= strewn["arms"][arm]["all"].keys() for arm in ("over_walker", "over_student")
    )
    page = (data / "report/index.html").read_text(encoding="utf-8")
    assert all(part in page for part in (headline, "scripted planner", "Over the student", "Safe success"))


def test_the_gpu_figures_can_be_taken_on_any_profile(project, root):
    done = project.run("python", root / "benchmarks/gpu.py", "smoke", PYTHONPATH=str(project.root))
    figures = json.loads(done.stdout)
    assert figures["device"] == "cpu" and figures["lidar_g_rays_per_s"] > 0
    assert figures["rom"]["samples"] == 4 * 12 * 8 and figures["rom"]["sr45"] <= figures["rom"]["sr120"]


def test_a_second_run_does_nothing(project):
    assert project.repro() == set()


def finished_trials(project):
    return {file.parent.name: file.stat().st_mtime for file in project.root.glob("data/smoke/trials/*/done")}


def test_a_changed_setting_reruns_only_what_follows_it_and_repeats_no_trial(project):
    before = finished_trials(project)
    project.edit("configs/smoke.yaml", "kickstart:\n", "kickstart:\n  first_kl_weight: 9\n")
    assert project.repro() == {
        "kickstart",
        "evaluate",
        "nav_report",
        "safety",
        "strewn",
        "robustness",
        "sweeps",
        "export",
        "report",
    }
    after = finished_trials(project)
    assert after.items() > before.items()
    assert not any(name.startswith("rom-") for name in after.keys() - before.keys())


def test_a_users_sweep_is_a_file_and_its_names_stay_text(project):
    (project.root / "configs/sweeps/my sweep.yaml").write_text(
        'title: <b>$\\frac$</b>\nseeds: [0, 1]\narms:\n  1: {}\n  "λ=<i>, $_$":\n    set:\n'
        "      rom: {warm_start: false, lag: 0, unfrozen: [0, 0], ppo: {learning_rate: 1e-2, discount: 0.98}}\n"
        "      task: {rewards: {retracing: 0, collision: -0.01, near_edge: -0.002}}\n",  # as the paper's arms
        encoding="utf-8",
    )
    before = finished_trials(project)
    assert project.repro() == {"sweeps", "report"}
    assert not any(name.startswith("rom-") for name in finished_trials(project).keys() - before.keys())
    page = (project.root / "data/smoke/report/index.html").read_text(encoding="utf-8")
    assert "λ=&lt;i&gt;, $_$" in page and "<b>" not in page


def test_an_edited_plot_retrains_nothing(project):
    project.edit("romnav/report/plots.py", "million samples", "samples, in millions")
    assert project.repro() == {"nav_report"}


def test_a_mistake_for_a_late_stage_stops_the_first_one(project):
    project.edit("params.yaml", "video_height:", "video_hieght:")
    done = project.run("python", "-m", "romnav", "stage", "tiles", check=False)
    project.edit("params.yaml", "video_hieght:", "video_height:")
    assert done.returncode and "nav_report.video_hieght: no such setting" in done.stderr
    assert not (project.root / "data/quick").exists()


def test_the_walker_trains_in_its_own_pipeline(project):
    project.edit(
        "configs/walker.yaml",
        "train_walker: {}",
        "train_walker: {courses_per_level: 1, ppo: {iterations: 3, robots: 16}}",
    )
    assert project.repro("walker") == {"train_walker"}
    assert json.loads((project.root / "data/walker/train_walker/metrics.json").read_text())["iteration"] == 3
