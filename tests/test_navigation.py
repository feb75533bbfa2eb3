from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from romnav import RomnavError, Scene
from romnav.evaluate.benchmark import make_benchmark
from romnav.evaluate.navigation import run_episodes
from romnav.learn.weights import SHIPPED
from romnav.navigation.body import EPISODE
from romnav.navigation.env import NavigationEnv
from romnav.navigation.glance import bearings
from romnav.navigation.humanoid import Humanoid
from romnav.navigation.kickstart import kl_weight
from romnav.navigation.policy import load_policy
from romnav.navigation.rom import Rom
from romnav.navigation.sampler import Sampler
from romnav.navigation.task import Navigation
from romnav.observe.state import PERIOD
from romnav.observe.trail import PROBES, SECTORS, TRAIL, extend_trail, familiarity, recall_flights
from romnav.robot import g1
from romnav.sensors.rig import build_rig
from romnav.world.atlas import Atlas
from romnav.world.shapes import Label, block
from romnav.world.wavefront import geodesics

ONE = np.arange(1)


@pytest.fixture(scope="module")
def benchmark():
    return make_benchmark(seed=1, episodes=36)


@pytest.fixture
def policy():
    return load_policy(SHIPPED / "rom.safetensors")


def drive(yaw, command, steps):
    """From (0.1, 0.1), in a yard with a wall at x = 3."""
    scene = Scene(
        np.concatenate([block(Label.GROUND, (-6, -6, -1), (6, 6, 0)), block(Label.OBSTACLE, (3, -6, 0), (3.1, 6, 2))])
    )
    rom = Rom(Atlas([scene]), 1, np.random.default_rng(0))
    rom.place(ONE, np.array([(0, scene.node_near((0.1, 0.1, 0)), yaw, 0)], EPISODE))
    for _ in range(steps):
        rom.move(np.array([command], float), ONE)
    return rom.poses[0]


def test_the_model_follows_an_arc_in_the_open():
    pose = drive(0.0, (1, 0, 1), steps=10)
    assert pose["feet"] == pytest.approx((0.1 + np.sin(2), 1.1 - np.cos(2), 0), abs=2e-3)
    assert (pose["yaw"], pose["collided"]) == (pytest.approx(2), False)


def test_the_model_slides_along_a_wall():
    pose = drive(np.pi / 4, (1, 0, 0), steps=30)
    assert pose["feet"] == pytest.approx((2.8, 0.1 + 6 / np.sqrt(2), 0), abs=1e-3)
    assert pose["collided"]


@given(st.integers(0, 10**6))
def test_the_model_never_leaves_its_cell_graph(atlas, params, seed):
    rng, everyone = np.random.default_rng(seed), np.arange(8)
    rom = Rom(atlas, 8, rng)
    rom.place(everyone, Sampler(atlas, 8, params.task.sampling, rng).draw(everyone))
    for _ in range(60):
        before = rom.poses["feet"].copy()
        rom.move(rng.uniform((0.5, -0.25, -1), g1.COMMAND_HIGH, (8, 3)), everyone)
        centres = atlas.graphs.nodes["position"][atlas.graphs.first_node[rom.poses["scene"]] + rom.poses["node"]]
        assert np.abs(rom.poses["feet"] - centres).max() <= 0.1001
        assert np.abs(rom.poses["feet"] - before).max() < 0.4


@pytest.mark.parametrize("steps", [0, 12, 200, 700])
def test_familiarity_is_the_density_of_the_recent_path_on_this_level(steps):
    trail, position, yaw, places = np.zeros(1, TRAIL)[0], 0j, 0.0, []
    for step, (forward, turning) in enumerate(np.random.default_rng(0).uniform(0, 1, (steps, 2))):
        height = 3.0 * (50 <= step < 100)
        places += [position if height == 0 else 1e3] * (step % 5 == 0)
        extend_trail(trail, np.array([forward, 0, 0, turning]), height, PERIOD)
        position += forward * PERIOD * np.exp(1j * (yaw + turning * PERIOD / 2))
        yaw += turning * PERIOD
    for probe, (ahead, left, reach) in enumerate(PROBES):
        away = np.abs(np.array(places[-96:-3]) - position - complex(ahead, left) * np.exp(1j * yaw))
        seconds = (1 - (away / reach) ** 2).clip(0).sum()
        assert familiarity(trail, 0.0, probe) == pytest.approx(seconds / (seconds + reach), abs=1e-4)


def test_the_trail_recalls_the_stairs_that_it_came_by():
    trail, flights = np.zeros(1, TRAIL)[0], np.zeros((SECTORS, 2))
    for step in range(50):  # 1 m up over 2 m, 8 m on, and then a turn to the left
        extend_trail(trail, np.array([1.0, 0, 0, 0]), min(step / 10, 1), PERIOD)
    extend_trail(trail, np.array([0, 0, 0, 7.0]), 1.0, PERIOD)
    recall_flights(flights, trail, 1.0)
    ((sector, way),) = np.argwhere(flights)
    assert (way, flights.max()) == (0, pytest.approx(6 / (6 + 9)))
    assert bearings(SECTORS)[sector] == pytest.approx(np.pi - 1.4, abs=np.pi / SECTORS)


def test_the_lidars_tokens_and_the_trails_sectors_face_the_same_ways(params):
    lidar = build_rig(params.sensors)["lidar"]
    x, y, _ = (lidar.rays[-3] @ lidar.mount.T).reshape(SECTORS, -1, 3).mean(axis=1).T
    np.testing.assert_allclose(np.arctan2(y, x), bearings(SECTORS), atol=0.01)
    np.testing.assert_allclose(np.arctan2(PROBES[1::3, 1], PROBES[1::3, 0]), bearings(SECTORS), atol=1e-5)


def test_an_action_held_for_two_periods_earns_what_two_steps_do(atlas, params):
    def run(hold):
        rng = np.random.default_rng(0)
        env = NavigationEnv(Navigation(atlas, Rom(atlas, 16, rng), {}, rng), params.task, rng)
        env.hold = hold
        rewards = sum(env.step(torch.full((16, 3), 0.7))[1] for _ in range(4 // hold))
        return np.column_stack([rewards, env.task.body.poses["feet"]])

    np.testing.assert_allclose(run(2), run(1), atol=1e-6)


def test_a_lagging_model_coasts_and_the_papers_does_not(atlas):
    start = np.zeros(64, EPISODE)
    start["start"], everyone, coasted = atlas.scenes[0].nodes["clearance"].argmax(), np.arange(64), []
    for lag in (0.0, 0.4):
        rom = Rom(atlas, 64, np.random.default_rng(0), lag)
        rom.place(everyone, start)
        for speed in [0.5] * 8 + [0.0]:
            before = rom.poses["feet"][:, 0].copy()
            rom.move(np.tile([speed, 0, 0], (64, 1)), everyone)
        coasted.append((rom.poses["feet"][:, 0] - before).mean())
    # Of the 0.1 m of one period, lag / (lag + 0.2) remains; over lags from 0 to 0.4 s, that is 1 − ln(3)/2.
    assert coasted == pytest.approx([0, 0.1 * (1 - np.log(3) / 2)], abs=0.008)


def test_spawns_and_goals_follow_the_paper(atlas, params):
    episodes = Sampler(atlas, 2000, params.task.sampling, np.random.default_rng(0)).draw(np.arange(2000))
    starts, goals = (atlas.graphs.first_node[episodes["scene"]] + episodes[end] for end in ("start", "goal"))
    heights = atlas.graphs.nodes["position"][:, 2]
    cross = np.abs(heights[starts] - heights[goals]) > 0.5
    climbs = np.array([np.ptp(scene.nodes["position"][:, 2]) for scene in atlas.scenes])[episodes["scene"]]
    assert cross[climbs > 5].all() and (climbs > 5).any()
    assert cross[(climbs > 0.5) & (climbs < 4)].mean() == pytest.approx(0.5, abs=0.05)
    assert atlas.near_flight[starts][climbs > 0.5].mean() == pytest.approx(0.3, abs=0.06)
    assert max(geodesics(atlas.scenes[e["scene"]].nodes, e["goal"])[e["start"]] for e in episodes[:200]) <= 30.001


def test_the_expert_reaches_goals_on_both_bodies(benchmark, walker, params):
    on_model = run_episodes(benchmark, Rom, None, 0).episodes
    assert on_model["success"].all()
    assert np.median(on_model["path"] / on_model["geodesic"]) == pytest.approx(1, abs=0.08)
    on_g1 = run_episodes(benchmark, partial(Humanoid, walker=walker, physics=params.evaluate.physics), None, 0).episodes
    assert on_g1["success"].mean() >= 0.85


def test_the_shipped_policy_needs_its_eyes(benchmark, policy):
    assert run_episodes(benchmark, Rom, policy, 0).episodes["success"].mean() >= 0.7
    for encoder in policy.encoders.values():
        encoder.mean.weight.zero_()
    assert run_episodes(benchmark, Rom, policy, 0).episodes["success"].mean() < 0.5


@torch.no_grad()
def test_a_replayed_rollout_gives_the_same_actions_without_the_map(atlas, params, policy):
    rng, task = np.random.default_rng(0), params.task.model_copy(update={"episode_seconds": 1.0})
    env = NavigationEnv(Navigation(atlas, Rom(atlas, 4, rng), policy.encoders, rng), task, rng)
    policy.actor.forget(4)
    seen, actions = [], []
    for _ in range(12):
        seen.append(env.get_observations())  # kept, not copied: the environment must not reuse its buffers
        actions.append(policy.actor(seen[-1]))
        env.step(actions[-1])
    rollout = torch.stack(seen).exclude("privileged", "expert", "way")
    assert rollout["first"][1:].any()
    # Every robot starts an episode at the first step, so the memory given here must not matter.
    torch.testing.assert_close(
        policy.actor(rollout, hidden_state=torch.randn(4, policy.actor.settings.memory)),
        torch.stack(actions),
        atol=1e-4,
        rtol=0,
    )


def test_the_kl_weight_follows_the_papers_schedule(params):
    weights = [kl_weight(iteration / 2000, params.kickstart) for iteration in (0, 100, 600, 1100, 2000)]
    assert weights == pytest.approx([1, 1, 0.525, 0.05, 0.05])


def test_a_policy_refuses_another_walker():
    policy = load_policy(SHIPPED / "rom_nav.safetensors")
    policy.require_walker(SHIPPED / "walker.safetensors")
    with pytest.raises(RomnavError, match="was trained with the walker"):
        policy.require_walker(SHIPPED / "rom.safetensors")
