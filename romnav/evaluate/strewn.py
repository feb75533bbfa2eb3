"""The navigation benchmark with hazards along every route: both papers on one robot."""

from collections.abc import Callable
from typing import Any

import numpy as np

from romnav.core.seeds import generator
from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.navigation import Conditions, run_episodes
from romnav.evaluate.outcomes import Outcomes, joined_outcomes
from romnav.navigation.explorer import Explorer
from romnav.navigation.policy import Policy
from romnav.world.routes import route_between
from romnav.world.strewing import strewn

MOST_ROBOTS, MOST_NODES = 256, 2**25  # at a time: each robot has its own copy of a scene


def with_hazards(benchmark: Benchmark, numbers: np.ndarray, hazards: int, seed: int) -> Benchmark:
    """Those episodes, each in a scene of its own."""
    trials, scenes = benchmark.trials[numbers], []
    for number, trial in zip(numbers, trials, strict=True):
        scene = benchmark.scenes[trial["scene"]]
        route = route_between(scene, trial["start"], trial["goal"])
        scenes.append(strewn(scene, route, hazards, generator(seed, "strewn", number)))
    trials["scene"] = np.arange(len(trials))
    return Benchmark(scenes, trials)


def run_strewn(
    benchmark: Benchmark,
    hazards: int,
    make_explorer: Callable[..., Explorer],
    policy: Policy | None,
    seed: int,
    conditions: Conditions,
) -> Outcomes:
    """As `run_episodes`. Its episodes also say whether a hazard was `touched`."""
    bodies, parts, count = list[Explorer](), [], len(benchmark.trials)

    def make_body(*arguments: Any) -> Explorer:
        bodies[:] = [make_explorer(*arguments)]
        return bodies[0]

    size = min(MOST_ROBOTS, max(MOST_NODES // max(len(scene.nodes) for scene in benchmark.scenes), 1))
    for numbers in np.split(np.arange(count), range(size, count, size)):
        batch = with_hazards(benchmark, numbers, hazards, seed)
        part = run_episodes(batch, make_body, policy, seed, "among hazards", conditions, first_number=numbers[0])
        part.episodes.update(touched=bodies.pop().touched, scene=benchmark.trials["scene"][numbers])
        parts.append(part)
    return joined_outcomes(parts)
