import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from romnav.evaluate.benchmark import RECIPES
from romnav.export.writer import write_bundle
from romnav.learn.weights import SHIPPED
from romnav.locomotion.walker import load_walker
from romnav.stages.params import load_params
from romnav.world.atlas import Atlas
from romnav.world.load import load_scene
from romnav.world.tiles.generate import make_tile

ROOT = Path(__file__).parents[1]
ELSEWHERE = "MLFLOW_TRACKING_URI", "RAY_ADDRESS", "ROMNAV_VENV"
settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


class Project:
    """A copy of the repository, in which commands run as a user's would."""

    def __init__(self, root, files=()):
        self.root = root
        for name in ("romnav", "configs", "pipelines"):
            shutil.copytree(ROOT / name, root / name, symlinks=True, ignore=shutil.ignore_patterns("dvc.lock"))
        (root / ".dvc").mkdir()
        for name in ("dvc.yaml", "params.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore", *files):
            shutil.copy(ROOT / name, root / name)
        self.environment = {name: value for name, value in os.environ.items() if name not in ELSEWHERE}
        self.environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.run("git", "init")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Start")

    def run(self, *command, check=True, **variables):
        done = subprocess.run(command, cwd=self.root, env=self.environment | variables, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-5000:]
        return done

    def repro(self, pipeline="smoke"):
        """The names of the stages that ran."""
        lines = self.run("dvc", "repro", f"pipelines/{pipeline}/dvc.yaml").stdout.splitlines()
        return {line.rstrip("':").rsplit(":")[-1] for line in lines if line.startswith("Running stage")}

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """After one run of the smoke DAG. One copy serves all tests."""
    project = Project(tmp_path_factory.mktemp("a project"))
    project.first_run = project.repro()
    return project


@pytest.fixture(scope="session")
def new_project():
    return Project


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def params():
    return load_params("quick", ROOT)


@pytest.fixture(scope="session")
def tiles():
    return [make_tile(kind, 7, "test", index) for kind in RECIPES for index in range(3)]


@pytest.fixture(scope="session")
def atlas(tiles):
    return Atlas(tiles)


@pytest.fixture(scope="session")
def walker():
    return load_walker(SHIPPED / "walker.safetensors")


@pytest.fixture
def romnav_json():
    """What a command prints with `--json`."""

    def answer(*arguments):
        done = subprocess.run([sys.executable, "-m", "romnav", *map(str, arguments), "--json"], capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    return answer


@pytest.fixture
def hall(tmp_path):
    """Options of `eval waypoints`: a user's episode of 4 m, unperturbed, for the student that needs no download."""
    geoms = '<geom type="plane" size="8 8 1"/><geom type="box" size=".1 8 1.5" pos="6 0 1.5"/>'
    (tmp_path / "hall.xml").write_text(f"<mujoco><worldbody>{geoms}</worldbody></mujoco>")
    episode = {
        **{"episode_id": 1, "trajectory_id": 1, "scene_id": "hall", "info": {"geodesic_distance": 4}},
        **{
            "start_position": [0, 0, 0.1],
            "start_rotation": [1, 0, 0, 0],
            "goals": [{"position": [4, 0, 0], "radius": 1}],
        },
        **{
            "instruction": {"instruction_text": "Walk ahead."},
            "reference_path": [],
            "gt_locations": [],
            "gt_actions": [],
        },
    }
    (tmp_path / "my episodes.json").write_text(json.dumps({"episodes": [episode]}))
    return "--file", tmp_path / "my episodes.json", "--arm", "elevation", "--perturbation", 0


@pytest.fixture
def mjcf(tmp_path):
    """Load a scene from the inside of a <worldbody>."""

    def load(body):
        (tmp_path / "scene.xml").write_text(f"<mujoco><worldbody>{body}</worldbody></mujoco>")
        return load_scene(tmp_path / "scene.xml")

    return load


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """Of the shipped policies, with the student that needs no download."""
    folder = tmp_path_factory.mktemp("a bundle")
    write_bundle(folder, *(SHIPPED / f"{name}.safetensors" for name in ("rom_nav", "walker", "elevation")))
    return folder
