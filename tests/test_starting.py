"""`init`, `demo` and `doctor`."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import imageio.v2 as imageio
import numpy as np
import pytest
import trimesh

from romnav import RomnavError
from romnav.project import doctor, layout
from romnav.world.store import read_scenes


def run(folder, *command, **variables):
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


def test_the_wheel_is_told_to_carry_all_that_init_lays_out(root):
    wheel = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert wheel["force-include"] == {name: f"romnav_project/{name}" for name in (*layout.FILES, *layout.FOLDERS)}


def test_init_keeps_the_profiles_linked_and_overwrites_nothing(root, tmp_path):
    (tmp_path / ".git").mkdir()
    layout.lay_out(tmp_path, "quick")

    def links(folder):
        files = folder.glob("pipelines/*/*.yaml")
        return {file.relative_to(folder): file.resolve().relative_to(folder.resolve()) for file in files}

    assert links(tmp_path) == links(root) and "no_scm" not in (tmp_path / ".dvc/config").read_text()
    with pytest.raises(RomnavError, match="new or empty"):
        layout.lay_out(tmp_path, "quick")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_romnav_lays_out_a_project_that_notices_changes(root, tmp_path, source):
    """This environment lends its libraries. Nothing is on the PATH but a shell's tools: no Python, and no git."""
    clone, site, project, tools = (tmp_path / name for name in ("clone", "site", "my project", "tools"))
    layout.lay_out(clone, "quick")
    shutil.copy(root / "dvc.yaml", clone)
    shutil.copy(root / ".dvc/config", clone / ".dvc")
    pip = sys.executable, "-m", "pip", "--disable-pip-version-check"
    if source == "wheel":
        run(tmp_path, *pip, "wheel", "--no-deps", "--no-build-isolation", clone)
    else:
        run(
            clone,
            "sh",
            "-c",
            "git init && git add . && git -c user.name=test -c user.email=a@example.invalid commit -m Start",
        )
    package = next(tmp_path.glob("*.whl"), f"git+file://{clone}")
    run(tmp_path, *pip, "install", "--no-deps", "--no-build-isolation", "--target", site, package)
    shutil.rmtree(clone)
    which = run(
        tmp_path, sys.executable, "-c", "import romnav.project.layout as it; print(it.TEMPLATE)", PYTHONPATH=str(site)
    )
    assert Path(which.strip()) == site / "romnav_project"
    run(tmp_path, sys.executable, site / "bin/romnav", "init", project, "--profile", "smoke", PYTHONPATH=str(site))
    tools.mkdir()
    for name in ("env", "printenv"):
        (tools / name).symlink_to(shutil.which(name))

    def ran():
        dvc = sys.executable, "-m", "dvc", "repro", "tiles"
        return "Running stage" in run(project, *dvc, PATH=str(tools), SHELL="/bin/sh")

    def edit(name, old, new):
        (project / name).write_text((project / name).read_text().replace(old, new, 1))

    assert ran() and not ran()
    if source == "wheel":
        edit("romnav/stages/tiles.py", '"mean_shapes"', '"edited"')
        assert ran() and "edited" in json.loads((project / "data/smoke/tiles/metrics.json").read_text())
        return
    edit("params.yaml", "own: []", "own: [{file: yard.stl, copies: 2, units: ft}]")
    for side in (30, 40):
        trimesh.creation.box((side, side, 1)).export(project / "configs/scenes/yard.stl")
        assert ran()
        own = [scene for scene in read_scenes(project / "data/smoke/tiles/train") if scene.kind == "imported"]
        assert len(own) == 2 and np.ptp(own[0].nodes["position"][:, 0]) == pytest.approx(side * 0.3048 - 0.7, abs=0.21)


def test_the_demo_films_a_change_of_floor(tmp_path, romnav_json):
    result = romnav_json("demo", tmp_path / "demo.mp4")
    assert result["success"] and abs(result["climb"]) > 2.5
    with imageio.get_reader(tmp_path / "demo.mp4") as video:
        assert video.get_meta_data()["duration"] == pytest.approx(result["time"] / 2, abs=1.5)
        assert np.abs(np.int16(video.get_data(0)) - video.get_data(100)).mean() > 5


def test_the_doctor_names_what_is_missing_or_too_old(monkeypatch, romnav_json):
    assert romnav_json("doctor")["libraries"]["missing"] == ""
    versions, installed = {"numba": "0.1", "rosbags": None}, doctor._version
    monkeypatch.setattr(doctor, "_version", lambda name: versions.get(name, installed(name)))
    findings = doctor.examine()
    assert findings["libraries"].missing == "numba>=0.62 (found 0.1)"
    assert findings["ros extra"].missing == "rosbags>=0.11" and '".[ros]"' in findings["ros extra"].remedy
