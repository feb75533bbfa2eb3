"""Beyond the benchmark: other buildings, long routes, a wrong goal, drifting odometry and glass."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np

from romnav.core.seeds import generator
from romnav.evaluate.benchmark import ANY, LONGEST, SAME, TRIAL, Benchmark, Change, draw_trial
from romnav.evaluate.navigation import Conditions
from romnav.world.scene import Scene
from romnav.world.tiles.generate import make_tile

TILES = 24
LONG_RANGE, LONG_TIME = (30.0, 100.0), 2.5  # m of geodesic; and the time limit, as a multiple of the benchmark's
HIGH_CLIMB = (10.0, np.inf)  # m
GOAL_ERRORS, DRIFTS, GLASS = (0.25, 0.5), (0.01, 0.02), (0.1, 0.3)


def suites(
    benchmark: Benchmark, seed: int, episodes: int, time_limit: float
) -> dict[str, tuple[Callable[[], Benchmark], Conditions]]:
    """How to make each one's episodes, and its conditions. The faults are all tried on the benchmark's first."""
    first, plain = partial(Benchmark, benchmark.scenes, benchmark.trials[:episodes]), Conditions(time_limit=time_limit)
    long_time = Conditions(time_limit=LONG_TIME * time_limit)
    return {
        "benchmark": (first, plain),
        "offices": (partial(_suite, "office", seed, episodes, (8.0, LONGEST), [SAME, ANY]), plain),
        "wings": (partial(_suite, "wing", seed, episodes, (8.0, LONGEST), [SAME, ANY]), plain),
        "long range": (partial(_suite, "tower", seed, episodes, LONG_RANGE, [HIGH_CLIMB]), long_time),
        **{f"goal {error} m off": (first, plain._replace(goal_error=error)) for error in GOAL_ERRORS},
        **{f"drift of {drift * 100:g} cm per m": (first, plain._replace(drift=drift)) for drift in DRIFTS},
        **{f"glass in {share * 10:g} of 10 walls": (first, plain._replace(glass=share)) for share in GLASS},
    }


def _suite(kind: str, seed: int, episodes: int, lengths: tuple[float, float], changes: list[Change]) -> Benchmark:
    """On tiles that are turned off the axes."""
    scenes, trials = list[Scene](), []
    for episode in range(episodes):
        rng = generator(seed, f"{kind} suite", episode)
        for tile in (index % TILES for index in itertools.count(episode)):  # a tower may be too low
            while len(scenes) <= tile:
                scenes.append(make_tile(kind, seed, "benchmark", len(scenes), turned=True))
            if trial := draw_trial(scenes[tile], lengths[0], changes[episode % len(changes)], rng, lengths[1]):
                trials.append((tile, *trial))
                break
    return Benchmark(scenes, np.array(trials, TRIAL))
