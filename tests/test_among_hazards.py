"""The shipped students on the G1, through the command line."""

import numpy as np
import pytest

from romnav.core.seeds import generator
from romnav.learn.weights import SHIPPED
from romnav.locomotion.tracking import hold_commands
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.policy import load_teacher
from romnav.waypoints.calibration import calibrated_commands

SOURCES = """
import numpy as np

class Flat:
    def __call__(self, frame):
        assert frame.right.shape == frame.colour.shape == (42, 96, 3)
        return np.full(frame.depth.shape, 7.0)

class Sliding:
    def __call__(self, frame):
        assert (frame.depth == 7).all()
        motion = frame.guess.copy()
        motion[:3, 3] *= 1.1
        return motion
"""


def test_open_loops_commands_really_give_navilas_pace():
    oracle, physics = load_teacher(SHIPPED / "robust_teacher.safetensors"), PhysicsSettings(joints=12, timestep=0.005)
    commands = calibrated_commands(oracle, physics, generator(0, "test"))
    velocities = hold_commands(oracle, commands.repeat(4, axis=0), physics, generator(1, "test"))[1]
    walking, turning = velocities.reshape(-1, 2, 4, 3).mean(axis=(0, 2))
    assert walking == pytest.approx((0.5, 0, 0), abs=0.015) and turning[1:] == pytest.approx((0, np.pi / 6), abs=0.015)
    assert abs(turning[0]) < 0.05  # footholds lie on a lattice, so a creep this slow cannot be trimmed exactly


def test_a_users_pose_and_depth_sources_steer_the_robot(romnav_json, hall, tmp_path, monkeypatch):
    (tmp_path / "my_sources.py").write_text(SOURCES)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    command = "eval", "waypoints", *hall, "--hazards", 0, "--plan", "replay"
    ours = romnav_json(*command, "--figure", tmp_path / "routes.png")
    theirs = romnav_json(*command, "--pose", "my_sources:Sliding", "--depth", "my_sources:Flat", "--columns", 96)
    assert ours["success"] == 1 and ours["drift"] < 0.03 and ours["tracked"] > 0
    assert 0.05 < theirs["drift"] < 0.13 and theirs["waypoint_error"] > 2 * ours["waypoint_error"]
    assert (tmp_path / "routes.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_anti_deviation_keeps_the_student_to_a_replayed_plan(romnav_json):
    command = "eval", "waypoints", "--plan", "replay", "--episodes", 12, "--joints", 12, "--seed", 1
    closed, opened = romnav_json(*command), romnav_json(*command, "--open-loop")
    assert closed.keys() >= {"safe_success", "success", "spl", "collisions", "intrusions", "falls", "waypoint_error"}
    assert closed["planner"] == "scripted, replay" and opened["drift"] is None
    assert closed["waypoint_error"] < opened["waypoint_error"] / 2 and closed["success"] > opened["success"]


@pytest.mark.slow
def test_the_student_halves_rom_navs_touches(romnav_json):
    command = "eval", "nav", "--hazards", 5, "--episodes", 9, "--joints", 12, "--seed", 1
    walker, student = romnav_json(*command)["all"], romnav_json(*command, "--student")["all"]
    assert student["touches"] < walker["touches"] / 2 and student["safe_success"] > 0.5
