"""Run a policy, or the expert, through benchmark episodes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.lib.recfunctions import require_fields

from romnav.core.finite import require_finite
from romnav.core.progress import progress
from romnav.core.seeds import generator
from romnav.core.tables import columns_of
from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.outcomes import STEP, Outcomes, joined_outcomes
from romnav.locomotion.walker import load_walker
from romnav.navigation.body import EPISODE, Body
from romnav.navigation.humanoid import Humanoid
from romnav.navigation.policy import Policy
from romnav.navigation.shielded import Shielded
from romnav.navigation.task import ARRIVED, Navigation
from romnav.observe.state import PERIOD
from romnav.robot.settings import PhysicsSettings
from romnav.safety.shield import PLAIN_WALKER, Gait
from romnav.world.atlas import Atlas
from romnav.world.scene import LEVEL
from romnav.world.shapes import Kind, Label
from romnav.world.solids import gather_solids

TIME_LIMIT = 120.0  # s
SUCCESS_RADIUS = 0.5  # m
CLOSE_IN, HALT = (2.0, 1.0)  # s after reaching the radius: at most this long under the policy, then with no command
STUCK_WITHIN, STUCK_FOR = 1.5, 20.0  # m, and s: how a robot that is stuck ends its episode
MOST_ROBOTS, MOST_NODES = 1024, 2**28  # at a time; each robot has a guide field over its scene's nodes

MakeBody = Callable[[Atlas, int, np.random.Generator], Body]


class Conditions(NamedTuple):
    filtered: bool = False  # whether the safety filter stands between the driver and the body
    time_limit: float = TIME_LIMIT
    goal_error: float = 0.0  # m, in the plan, between the goal and where the policy is told that it is
    drift: float = 0.0  # m more of such error for each metre walked, in one random direction
    gait: Gait = PLAIN_WALKER  # that the filter allows for
    glass: float = 0.0  # the share of walls that the LiDAR and the camera miss


AS_IN_THE_PAPER = Conditions()


def g1_for(policy: Policy | None, walker: Path, physics: PhysicsSettings) -> Callable[..., Humanoid]:
    """A `MakeBody`, with a walker that the policy accepts."""
    network = load_walker(walker)
    if policy:
        policy.require_walker(walker)
    return partial(Humanoid, walker=network, physics=physics)


def run_episodes(
    benchmark: Benchmark,
    make_body: MakeBody,
    policy: Policy | None,
    seed: int,
    title: str = "episodes",
    conditions: Conditions = AS_IN_THE_PAPER,
    first_number: int = 0,
) -> Outcomes:
    """With no `policy`, the expert drives. A part of a benchmark gives its `first_number`, and gets its own noise."""
    atlas, trials, parts = Atlas(benchmark.scenes), benchmark.trials, []
    if conditions.glass:
        rng = generator(seed, "glass")
        atlas.solids = gather_solids([_opaque(scene.shapes, conditions.glass, rng) for scene in atlas.scenes])
    size = min(MOST_ROBOTS, MOST_NODES // max(len(scene.nodes) for scene in atlas.scenes))
    for first in range(0, len(trials), size):
        batch, rng = trials[first : first + size], generator(seed, "evaluation", first_number + first)
        body = make_body(atlas, len(batch), rng)
        body = Shielded(body, atlas, rng, conditions.gait) if conditions.filtered else body
        task = Navigation(atlas, body, policy.encoders if policy else {}, rng)
        task.begin(np.arange(len(batch)), require_fields(batch, EPISODE))
        parts.append(_run_batch(task, policy, title, conditions, generator(seed, "goal errors", first)))
    (measured, routes, _), scenes = joined_outcomes(parts), [benchmark.scenes[scene] for scene in trials["scene"]]
    given = {
        "kind": np.array([scene.kind for scene in scenes]),
        **columns_of(trials),
        "goal_xyz": benchmark.ends()[:, 1],
    }
    return Outcomes(given | measured, routes, [scene.shapes for scene in scenes])


def _opaque(shapes: np.ndarray, glass: float, rng: np.random.Generator) -> np.ndarray:
    thin = (shapes["kind"] == Kind.BOX) & (shapes["half"][:, :2].min(axis=1) < 0.1)
    wall = thin & (shapes["label"] == Label.OBSTACLE) & (shapes["half"][:, 2] > 0.3)
    return shapes[~(wall & (rng.random(len(shapes)) < glass))]


@torch.no_grad()
def _run_batch(
    task: Navigation, policy: Policy | None, title: str, conditions: Conditions, rng: np.random.Generator
) -> Outcomes:
    poses, journeys, count, time_limit = task.body.poses, task.journeys, len(task.everyone), conditions.time_limit
    bearings = rng.uniform(-np.pi, np.pi, (2, count))
    wrong_way, drifting_way = np.stack([np.cos(bearings), np.sin(bearings)], axis=-1)
    reached, halted = np.full(count, np.inf), np.full(count, np.inf)  # s
    running, path, trail = np.ones(count, bool), np.zeros(count), [_steps(task)]
    if policy:
        policy.eval().actor.forget(count)
    for step in progress(range(1, round((time_limit + CLOSE_IN + HALT) / PERIOD) + 2), title):
        if not len(active := np.flatnonzero(running)):
            break
        journeys["goal_error"][:] = conditions.goal_error * wrong_way + conditions.drift * path[:, None] * drifting_way
        actions = policy.actor(task.observe(active)).numpy() if policy else task.expert_actions()
        require_finite({"actions": actions}, "policy's")
        task.advance(actions * np.isinf(halted)[:, None], active)
        trail.append(_steps(task))
        trail[-1]["collided"] &= running

        now, distance = round(step * PERIOD, 6), task.goal_distances()
        path += np.linalg.norm(trail[-1]["feet"] - trail[-2]["feet"], axis=1) * np.isinf(reached)
        reached[running & np.isinf(reached) & (distance <= SUCCESS_RADIUS)] = now
        believes_it_is_there = task.goal_distances(as_sensed=True) < ARRIVED
        halted[running & np.isinf(halted) & (believes_it_is_there | (now >= reached + CLOSE_IN))] = now
        running &= ~poses["fallen"] & (now < halted + HALT) & ((now < time_limit) | np.isfinite(reached))

    success, trails = np.isfinite(reached) & ~poses["fallen"], np.array(trail)
    episodes = {
        "success": success,
        "time": np.where(success, reached, journeys["steps"] * PERIOD),
        "path": path,
        "final_distance": np.linalg.norm((journeys["goal"] - poses["feet"])[:, :2], axis=1),
        "fell": poses["fallen"].copy(),
        "collided": trails["collided"].any(axis=0),
        "stuck": np.ptp(trails["feet"][-round(STUCK_FOR / PERIOD) :], axis=0).max(axis=1) < STUCK_WITHIN,
        "reached_level": (np.abs(trails["feet"][..., 2] - journeys["goal"][:, 2]) <= LEVEL).any(axis=0),
    }
    episodes["stuck"] &= ~success & ~episodes["fell"]
    return Outcomes(episodes, [trails[: steps + 1, robot] for robot, steps in enumerate(journeys["steps"])])


def _steps(task: Navigation) -> np.ndarray:
    steps = require_fields(task.body.poses, STEP)
    steps["barrier"] = task.body.barrier if isinstance(task.body, Shielded) else np.nan
    return steps
