import subprocess
import sys

import pytest

from romnav.safety.projection import LAG


def romnav(*arguments):
    return subprocess.run([sys.executable, "-m", "romnav", *map(str, arguments)], capture_output=True, text=True)


def test_eval_nav_on_the_model(romnav_json):
    result = romnav_json("eval", "nav", "--on", "rom", "--episodes", 6)
    assert result["all"]["episodes"] == result["same_level"]["episodes"] + result["cross_level"]["episodes"] == 6
    assert result["all"].keys() >= {"sr45", "sr120", "t2g", "spl", "falls", "collisions", "mean_geodesic"}


def test_eval_nav_with_the_whole_g1_in_a_users_scene(romnav_json, tmp_path):
    geoms = '<geom type="box" size="5 5 .1" pos="20 0 2.9"/><geom type="box" size=".5 .5 .5" pos="20 0 3.5"/>'
    (tmp_path / "my hall.xml").write_text(f"<mujoco><worldbody>{geoms}</worldbody></mujoco>")
    result = romnav_json("eval", "nav", "--scene", tmp_path / "my hall.xml", "--episodes", 4)
    assert result["same_level"]["sr120"] >= 0.75
    assert (result["cross_level"]["episodes"], result["cross_level"]["sr120"]) == (0, None)


def test_eval_safety_keeps_the_g1_off_tubes_that_it_otherwise_hits(romnav_json, tmp_path):
    result = romnav_json("eval", "safety", "--episodes", 16, "--seed", 1, "--figure", tmp_path / "my rooms.png")
    assert result.keys() == {"solid", "unseen", "tubes"}
    assert result["tubes"]["unfiltered"]["collisions"] > 0
    for room in result.values():
        assert (room["filtered"]["collisions"], room["filtered"]["success"]) == (0, 1)
        assert 4 < room["filtered"]["t2g"] < 15
    assert (tmp_path / "my rooms.png").read_bytes().startswith(b"\x89PNG")


def test_eval_hazards_with_the_oracle_on_the_whole_g1(romnav_json):
    result = romnav_json(
        "eval", "hazards", "--arm", "oracle", "--level", 1, "--perturbation", 0, "--episodes", 2, "--seed", 1
    )
    assert result["episodes"] == 8 and result["success"] >= 7 / 8 and result["progress"] > 0.85
    assert result["contact"].keys() == {"visible", "ambiguous", "invisible"} and "falls" in result


def test_eval_nav_filters_unless_told_not_to(romnav_json, tmp_path):
    tubes = "".join(
        f'<geom type="cylinder" size=".015 .6" pos="{x} {y} 1.3"/>' for x in (-3, -1, 1, 3) for y in (-3, -1, 1, 3)
    )
    (tmp_path / "tubes.xml").write_text(
        f'<mujoco><worldbody><geom type="box" size="5 5 .1" pos="0 0 -.1"/>{tubes}</worldbody></mujoco>'
    )
    command = "eval", "nav", "--scene", tmp_path / "tubes.xml", "--episodes", 8, "--joints", 12
    assert romnav_json(*command)["all"]["collisions"] == 0 < romnav_json(*command, "--no-filter")["all"]["collisions"]


def test_eval_walker(romnav_json):
    result = romnav_json("eval", "walker", "--rise", 0.12, "--steps", 3, "--episodes", 12, "--joints", 12)
    assert result["up"] == result["down"] == 1
    assert 0 < result["velocity_error"] < 0.15
    assert 0.6 * LAG < result["stopping_lag"] < 1.15 * LAG  # the safety filter relies on it


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eval", "nav", "--scene", "nowhere.xml"], "there is no file nowhere.xml"),
        (["eval", "nav", "--policy", __file__], "cannot read"),
        (["eval", "nav", "--episodes", 0], "--episodes"),
        (["eval", "safety", "--figure", "nowhere/rooms.png"], "--figure"),
        (["eval", "walker", "--joints", 13], "--joints"),
        (["eval", "walker", "--rise", "nan"], "--rise"),
        (["eval", "hazards", "--level", 4], "--level"),
        (["eval", "hazards", "--perturbation", "nan"], "--perturbation"),
        (["eval", "hazards", "--arm", "oracle", "--policy", __file__], "cannot read"),
        (["eval", "waypoints", "--file", "nowhere.json.gz"], "cannot read nowhere.json.gz"),
        (["eval", "waypoints", "--pose", "nowhere:Source"], "cannot import 'nowhere:Source'"),
        (["eval", "waypoints", "--open-loop", "--pose", "true"], "uses no pose"),
        (["eval", "waypoints", "--write", "."], "new or empty folder"),
        (["eval", "nav", "--on", "rom", "--hazards", 5], "need --on g1"),
        (["stage", "tiles", "--profile", "quik"], "there is no profile 'quik'"),
    ],
)
def test_bad_input_names_its_cause_without_a_traceback(arguments, cause):
    done = romnav(*arguments)
    assert done.returncode and not done.stdout
    assert cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_bench_reports_each_path_beside_its_peer(romnav_json):
    results = romnav_json("bench")
    assert results.keys() == {
        "lidar",
        "geodesic",
        "poisson_open",
        "poisson_cluttered",
        "safety_update",
        "camera",
        "g1_step",
        "g1_navigation_step",
    }
    for row in results.values():
        assert row["ratio"] == pytest.approx(row["ours"] / row["peer"])
        assert row["peer_name"] and row["unit"]
