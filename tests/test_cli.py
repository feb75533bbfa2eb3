import json
import subprocess
import sys

import pytest


def romnav(*arguments):
    return subprocess.run([sys.executable, "-m", "romnav", *map(str, arguments)], capture_output=True, text=True)


def answer(*arguments):
    done = romnav(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_eval_nav_on_the_model():
    result = answer("eval", "nav", "--on", "rom", "--episodes", 6)
    assert result["all"]["episodes"] == result["same_level"]["episodes"] + result["cross_level"]["episodes"] == 6
    assert result["all"].keys() >= {"sr45", "sr120", "t2g", "spl", "falls", "collisions", "mean_geodesic"}


def test_eval_nav_with_the_whole_g1_in_a_users_scene(tmp_path):
    geoms = '<geom type="box" size="5 5 .1" pos="20 0 2.9"/><geom type="box" size=".5 .5 .5" pos="20 0 3.5"/>'
    (tmp_path / "my hall.xml").write_text(f"<mujoco><worldbody>{geoms}</worldbody></mujoco>")
    result = answer("eval", "nav", "--scene", tmp_path / "my hall.xml", "--episodes", 4)
    assert result["same_level"]["sr120"] >= 0.75
    assert (result["cross_level"]["episodes"], result["cross_level"]["sr120"]) == (0, None)


def test_eval_walker():
    result = answer("eval", "walker", "--rise", 0.12, "--steps", 3, "--episodes", 4, "--joints", 12)
    assert result["up"] == result["down"] == 1
    assert 0 < result["velocity_error"] < 0.15


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eval", "nav", "--scene", "nowhere.xml"], "there is no file nowhere.xml"),
        (["eval", "nav", "--policy", __file__], "cannot read"),
        (["eval", "nav", "--episodes", 0], "--episodes"),
        (["eval", "walker", "--joints", 13], "--joints"),
        (["eval", "walker", "--rise", "nan"], "--rise"),
        (["stage", "tiles", "--profile", "quik"], "there is no profile 'quik'"),
    ],
)
def test_bad_input_names_its_cause_without_a_traceback(arguments, cause):
    done = romnav(*arguments)
    assert done.returncode and not done.stdout
    assert cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_bench_reports_each_path_beside_its_peer():
    results = answer("bench")
    assert results.keys() == {
        "lidar",
        "geodesic",
        "poisson_open",
        "poisson_cluttered",
        "safety_update",
        "g1_step",
        "g1_navigation_step",
    }
    for row in results.values():
        assert row["ratio"] == pytest.approx(row["ours"] / row["peer"])
        assert row["peer_name"] and row["unit"]
