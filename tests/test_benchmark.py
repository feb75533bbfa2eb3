import numpy as np
import pytest

from romnav.evaluate.benchmark import make_benchmark, read_benchmark, write_benchmark
from romnav.evaluate.statistics import contrast, summarise
from romnav.world.shapes import Label, bounds
from romnav.world.tiles.generate import make_tile


@pytest.fixture(scope="module")
def benchmark():
    return make_benchmark(seed=0, episodes=1024)


def test_the_episodes_are_frozen(benchmark):
    assert benchmark.digest() == "b4913c8b54810c75"


@pytest.mark.parametrize("count", [256, 1024])
def test_the_episodes_follow_the_protocol(benchmark, count):
    trials = benchmark.trials[:count]
    kinds = np.array([scene.kind for scene in benchmark.scenes])[trials["scene"]]
    climb = np.abs(trials["climb"])
    cross, storeys = climb > 0.5, (kinds == "building") & (climb > 2.5)
    assert len(set(trials["scene"])) >= 64
    assert np.ptp(np.unique(kinds, return_counts=True)[1]) <= 1
    assert 0.45 <= cross.mean() <= 0.55
    assert storeys.sum() >= cross.sum() / 2
    assert (storeys & (climb > 5)).sum() >= storeys.sum() / 4
    assert trials["geodesic"].max() <= 30
    assert trials["geodesic"][kinds != "room"].mean() >= 18


def test_tiles_have_the_stated_dimensions(benchmark):
    for scene in benchmark.scenes:
        low, high = bounds(scene.shapes)
        assert scene.kind == "room" or (high.max(axis=0) - low.min(axis=0))[:2].min() >= 20
        treads, ramps = (scene.shapes[scene.shapes["label"] == label] for label in (Label.STAIR, Label.RAMP))
        assert np.all(np.abs(2 * treads["half"][:, 0] - 0.31) <= 0.0401)
        assert np.all(ramps["rotation"][:, 2, 2] >= np.cos(np.radians(15.01)))
        on_stairs = scene.nodes[scene.nodes["label"] == Label.STAIR]
        beside = on_stairs["links"][:, :4]
        steps = np.abs(scene.nodes["position"][beside, 2] - on_stairs["position"][:, 2:])
        steps = steps[(beside >= 0) & (scene.nodes["label"][beside] == Label.STAIR) & (steps > 1e-3)]
        assert np.all(np.abs(steps - 0.15) <= 0.0301)


def test_recorded_geodesics_are_the_scenes_own(benchmark):
    for trial, ends in zip(benchmark.trials[:20], benchmark.ends(), strict=False):
        assert benchmark.scenes[trial["scene"]].geodesic(*ends) == pytest.approx(trial["geodesic"], abs=1e-3)


def test_a_short_benchmark_is_a_prefix_and_survives_parquet(benchmark, tmp_path):
    write_benchmark(tmp_path, make_benchmark(seed=0, episodes=9))
    assert read_benchmark(tmp_path).digest() == benchmark._replace(trials=benchmark.trials[:9]).digest()


def test_training_never_draws_a_benchmark_tile():
    assert make_tile("room", 0, "train", 0).shapes[0] != make_tile("room", 0, "benchmark", 0).shapes[0]


def test_statistics_match_a_table_worked_by_hand():
    episodes = {
        "success": np.array([True, True, False, False]),
        "time": np.array([20.0, 60, 5, 120]),
        "geodesic": np.array([10.0, 10, 10, 10]),
        "path": np.array([9.0, 20, 1, 50]),
        "climb": np.array([0.0, 0.4, 3, -0.6]),
        "final_distance": np.array([0.1, 0.3, 9, 9]),
        "fell": np.array([False, False, True, False]),
        "collided": np.array([True, False, False, False]),
        "stuck": np.zeros(4, bool),
        "reached_level": np.array([True, True, False, False]),
    }
    summary = summarise(episodes)
    expected = {"sr45": 0.25, "sr120": 0.5, "t2g": 40, "spl": 0.375, "stopping_error": 0.2, "timeouts": 0.25}
    expected |= {"stuck": 0, "no_stairs": 0.25, "lost": 0}
    assert {name: summary["all"][name] for name in expected} == pytest.approx(expected)
    assert summary["all"]["intervals"]["sr120"] == pytest.approx([0.15, 0.85], abs=1e-3)  # Wilson, 2 of 4
    assert (summary["cross_level"]["episodes"], summary["cross_level"]["t2g"]) == (2, None)
    assert contrast(episodes, episodes | {"success": np.zeros(4, bool)})["same_level"]["sr120"] == 1
