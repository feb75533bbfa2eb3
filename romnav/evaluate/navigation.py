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
from romnav.evaluate.outcomes import STEP, Outcomes
from romnav.locomotion.walker import Walker
from romnav.navigation.body import EPISODE, Body
from romnav.navigation.humanoid import Humanoid
from romnav.navigation.policy import Policy
from romnav.navigation.shielded import Shielded
from romnav.navigation.task import ACTION_SCALE, ARRIVED, Navigation
from romnav.observe.state import PERIOD
from romnav.robot.settings import PhysicsSettings
from romnav.world.atlas import Atlas

TIME_LIMIT = 120.0  # s
SUCCESS_RADIUS = 0.5  # m
CLOSE_IN, HALT = (2.0, 1.0)  # s after reaching the radius: at most this long under the policy, then with no command
MOST_ROBOTS, MOST_NODES = 1024, 2**28  # at a time; each robot has a guide field over its scene's nodes

MakeBody = Callable[[Atlas, int, np.random.Generator], Body]


class Conditions(NamedTuple):
    filtered: bool = False  # whether the safety filter stands between the driver and the body
    time_limit: float = TIME_LIMIT


AS_IN_THE_PAPER = Conditions()


def g1_for(policy: Policy | None, walker: Path, physics: PhysicsSettings) -> Callable[..., Humanoid]:
    """A `MakeBody`, with a walker that the policy accepts."""
    network = Walker(walker)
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
) -> Outcomes:
    """With no `policy`, the expert drives."""
    atlas, trials, parts = Atlas(benchmark.scenes), benchmark.trials, []
    size = min(MOST_ROBOTS, MOST_NODES // max(len(scene.nodes) for scene in atlas.scenes))
    for first in range(0, len(trials), size):
        batch, rng = trials[first : first + size], generator(seed, "evaluation", first)
        body = make_body(atlas, len(batch), rng)
        task = Navigation(
            atlas, Shielded(body, atlas, rng) if conditions.filtered else body, policy.encoders if policy else {}, rng
        )
        task.begin(np.arange(len(batch)), require_fields(batch, EPISODE))
        parts.append(_run_batch(task, policy, title, conditions.time_limit))
    measured = {name: np.concatenate([part.episodes[name] for part in parts]) for name in parts[0].episodes}
    kinds = np.array([scene.kind for scene in benchmark.scenes])[trials["scene"]]
    return Outcomes(
        {"kind": kinds, **columns_of(trials), **measured}, [route for part in parts for route in part.routes]
    )


@torch.no_grad()
def _run_batch(task: Navigation, policy: Policy | None, title: str, time_limit: float) -> Outcomes:
    poses, count = task.poses, len(task.poses)
    reached, halted = np.full(count, np.inf), np.full(count, np.inf)  # s
    running, path, trail = np.ones(count, bool), np.zeros(count), [_steps(task)]
    if policy:
        policy.actor.forget(count)
    for step in progress(range(1, round((time_limit + CLOSE_IN + HALT) / PERIOD) + 2), title):
        if not len(active := np.flatnonzero(running)):
            break
        actions = policy.actor(task.observe(active)).numpy() if policy else task.map_facts()["expert"] / ACTION_SCALE
        require_finite({"actions": actions}, "policy's")
        task.advance(actions * np.isinf(halted)[:, None], active)
        trail.append(_steps(task))
        trail[-1]["collided"] &= running

        now, distance = round(step * PERIOD, 6), task.goal_distance()
        path += np.linalg.norm(trail[-1]["feet"] - trail[-2]["feet"], axis=1) * np.isinf(reached)
        reached[running & np.isinf(reached) & (distance <= SUCCESS_RADIUS)] = now
        halted[running & np.isinf(halted) & ((distance < ARRIVED) | (now >= reached + CLOSE_IN))] = now
        running &= ~poses["fallen"] & (now < halted + HALT) & ((now < time_limit) | np.isfinite(reached))

    success, trails = np.isfinite(reached) & ~poses["fallen"], np.array(trail)
    episodes = {
        "success": success,
        "time": np.where(success, reached, task.steps * PERIOD),
        "path": path,
        "final_distance": np.linalg.norm((task.goals - poses["feet"])[:, :2], axis=1),
        "fell": poses["fallen"].copy(),
        "collided": trails["collided"].any(axis=0),
    }
    return Outcomes(episodes, [trails[: task.steps[robot] + 1, robot] for robot in range(count)])


def _steps(task: Navigation) -> np.ndarray:
    steps = require_fields(task.poses, STEP)
    steps["barrier"] = task.body.barrier if isinstance(task.body, Shielded) else np.nan
    return steps
