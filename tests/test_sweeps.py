import numpy as np
import pytest
from scipy import stats

from romnav import RomnavError
from romnav.sweeps.definition import read_sweeps
from romnav.sweeps.navigation import FOLDER, Recipe
from romnav.sweeps.summary import is_improving, over_seeds, verdict


@pytest.fixture
def read(params, tmp_path):
    recipe = Recipe(**{section: getattr(params, section) for section in Recipe.model_fields})

    def read(text):
        (tmp_path / "mine.yaml").write_text("title: Mine\n" + text)
        return read_sweeps(tmp_path, recipe, params.sweeps)["mine"][1]

    return read


def test_an_arm_overrides_the_base_which_overrides_the_profile(read, params):
    trials = read(
        "seeds: [5, 6, 7]\nbase: {rom: {lag: 0.1, ppo: {robots: 16}}}\narms: {a: {}, b: {set: {rom: {lag: 0.2}}}}"
    )
    assert [(t.name, t.recipe.rom.seed, t.recipe.rom.lag) for t in trials] == [
        ("a", 5, 0.1),
        ("a", 6, 0.1),
        ("b", 5, 0.2),
        ("b", 6, 0.2),
    ]
    assert (trials[0].recipe.rom.ppo.robots, trials[0].recipe.rom.ppo.iterations) == (
        16,
        params.sweeps.base["rom"]["ppo"]["iterations"],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seeds: [0]\narms: {a: {set: {rom: {lagg: 1}}}}", "the arm 'a' of .*mine.yaml:\n  rom.lagg: no such setting"),
        ("seeds: [0]\narms: {a: {set: {tiles: {seed: 1}}}}", "tiles: no such setting"),
        ("seeds: [0, 0]\narms: {a: {}}", "a seed is listed twice"),
        ("seeds: [0]\narms: {}", "arms"),
        (f"seeds: {list(range(1001))}\narms: {{a: {{}}}}", "limit of 1,000 trials"),
    ],
    ids=["misspelt", "another section", "same seed", "no arms", "too many"],
)
def test_a_bad_sweep_is_named(read, text, cause):
    with pytest.raises(RomnavError, match=cause):
        read(text)


def test_the_papers_ablations_run_without_the_warm_start(root, params):
    recipe = Recipe(**{section: getattr(params, section) for section in Recipe.model_fields})
    sweeps = read_sweeps(root / FOLDER, recipe, params.sweeps)
    assert not any(t.recipe.rom.warm_start for name in ("arms", "encoders", "sampling") for t in sweeps[name][1])


def test_intervals_cover_the_truth_when_both_seeds_and_episodes_vary():
    rng = np.random.default_rng(0)
    runs = [rng.normal(0, 0.1, 3) + rng.normal(0, 1, (100, 1)) + rng.normal(0, 1, (100, 3)) for _ in range(150)]
    assert np.mean([low < 0 < high for _, (low, high) in map(over_seeds, runs)]) >= 0.95


def test_with_like_episodes_the_interval_is_students_over_the_seeds():
    seeds = np.array([0.5, 0.6, 0.9])
    expected = stats.t.interval(0.95, 2, seeds.mean(), stats.sem(seeds))
    assert over_seeds(np.tile(seeds, (10, 1)))[1] == pytest.approx(expected)
    assert over_seeds(np.ones((10, 1))) == (1, None)
    assert over_seeds(np.full((10, 2), np.nan)) == (None, None)


@pytest.mark.parametrize(
    ("finding", "lead", "start"),
    [
        ("worse", [0.1, 0.3], "reproduces"),
        ("worse", [-0.1, 0.3], "does not reproduce"),
        ("worse", [-0.3, -0.1], "does not reproduce: this arm is better"),
        ("equal", [-0.1, 0.3], "consistent"),
        ("equal", [0.1, 0.3], "does not reproduce: this arm is worse"),
        ("worse", None, "not tested"),
    ],
)
def test_a_finding_reproduces_only_if_the_interval_says_so(finding, lead, start):
    assert verdict(finding, lead).startswith(start)


def test_a_rising_curve_is_marked_and_a_flat_one_is_not():
    rising = np.linspace(0, 0.8, 50)
    assert is_improving([{"success/all": rising}]) and not is_improving([{"success/all": rising.clip(0, 0.4)}])
