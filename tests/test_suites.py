"""The safety rooms, the wider tiles and the robustness suites."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from romnav.evaluate.benchmark import make_benchmark
from romnav.evaluate.navigation import Conditions, run_episodes
from romnav.evaluate.robustness import suites
from romnav.evaluate.rooms import make_rooms
from romnav.evaluate.statistics import scores
from romnav.learn.weights import SHIPPED
from romnav.navigation.policy import load_policy
from romnav.navigation.rom import Rom
from romnav.report.table import CAUSES
from romnav.world.shapes import Kind, Label, bounds
from romnav.world.tiles.wing import wing


@pytest.fixture(scope="module")
def rooms():
    return make_rooms(0, 200)


@pytest.fixture(scope="module")
def benchmark():
    return make_benchmark(1, 24)


def test_the_rooms_share_frozen_starts_and_goals(rooms):
    assert {room.digest() for room in rooms.values()} == {"c7c24b5cf6d12ac6"}


def test_an_obstacle_is_on_every_straight_line(rooms):
    for room in rooms.values():
        shapes = room.scenes[0].shapes
        low, high = bounds(shapes)
        in_the_way = (shapes["label"] == Label.OBSTACLE) & (low[:, 2] < 1.3)
        for start, goal in room.ends():
            line = np.linspace(start, goal, 200)[:, None, :2]
            assert np.linalg.norm(line - line.clip(low[in_the_way, :2], high[in_the_way, :2]), axis=2).min() < 0.15


def test_tubes_hang_and_are_3_to_5_cm_across(rooms):
    shapes = rooms["tubes"].scenes[0].shapes
    tubes = shapes[(shapes["kind"] == Kind.CYLINDER) & (shapes["half"][:, 0] > 0.005)]
    assert len(tubes) == 10 and bounds(tubes)[0][:, 2].min() > 0.39
    assert np.abs(2 * tubes["half"][:, 0] - 0.04).max() <= 0.01


def test_the_long_range_suite_is_long_and_high_and_the_expert_finishes_it_and_the_other_buildings(benchmark):
    found = {name: (make(), conditions) for name, (make, conditions) in suites(benchmark, 1, 4, 120).items()}
    trials = found["long range"][0].trials
    assert (np.abs(trials["climb"]) > 10).all() and (trials["geodesic"] <= 100).all()
    assert found["long range"][1].time_limit == 300
    for suite, conditions in (found["long range"], found["offices"], found["wings"]):
        assert run_episodes(suite, Rom, None, 0, conditions=conditions).episodes["success"].all()


@given(st.integers(0, 10**6))
def test_a_wing_has_stairs_and_no_shape_without_size(seed):
    shapes = wing(np.random.default_rng(seed))
    assert (shapes["label"] == Label.STAIR).sum() >= 15 and shapes["half"].min() > 0


def test_each_fault_hurts_and_each_failure_has_one_cause(benchmark):
    def run(**faults):
        policy, conditions = load_policy(SHIPPED / "rom.safetensors"), Conditions(time_limit=40, **faults)
        return scores(run_episodes(benchmark, Rom, policy, 0, conditions=conditions).episodes)

    plain, wrong_goal, drifting, glass = run(), run(goal_error=3.0), run(drift=0.5), run(glass=1.0)
    assert max(wrong_goal["success"].sum(), drifting["success"].sum()) < plain["success"].sum() / 2
    assert glass["collisions"].sum() > plain["collisions"].sum()  # the model slides along glass, and may still arrive
    for result in (plain, wrong_goal, glass):
        assert (sum(result[name].astype(int) for name in ("success", *CAUSES)) == 1).all()
