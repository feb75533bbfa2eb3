"""The navigation benchmark's tiles and episodes. A shorter benchmark is a prefix of a longer one."""

import hashlib
import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from romnav.core.errors import RomnavError
from romnav.core.seeds import generator
from romnav.core.tables import columns_of, read_table, records_of, write_table
from romnav.navigation.body import EPISODE
from romnav.world.footing import CELL
from romnav.world.scene import LEVEL, Scene
from romnav.world.store import read_scenes, write_scenes
from romnav.world.tiles.generate import make_tile
from romnav.world.wavefront import geodesics

TILES_PER_KIND = 24
LONGEST = 30.0  # m of geodesic
SMALLEST_BUILDING = 30.0  # m² to stand on
Change = tuple[float, float]  # of height between start and goal, up or down: more than, and at most (m)
SAME, ANY, ONE_STOREY, TWO_STOREYS = (-1.0, LEVEL), (LEVEL, np.inf), (2.5, 3.2), (5.1, np.inf)
TRIAL = np.dtype([*EPISODE.descr, ("geodesic", "f8"), ("climb", "f8")])

# For each kind of tile: the shortest geodesic, and the changes of height that its episodes take in turn.
RECIPES: dict[str, tuple[float, list[Change]]] = {
    "outdoor": (12.0, [ANY, SAME, ANY]),
    "room": (4.0, [SAME]),
    "building": (12.0, [ONE_STOREY, TWO_STOREYS, ONE_STOREY, SAME, ONE_STOREY, TWO_STOREYS, ONE_STOREY]),
}


class Benchmark(NamedTuple):
    scenes: Sequence[Scene]
    trials: np.ndarray

    def ends(self) -> np.ndarray:
        """The start and goal of each trial, [N, 2, 3]."""
        return np.array([self.scenes[t["scene"]].nodes["position"][[t["start"], t["goal"]]] for t in self.trials])

    def digest(self) -> str:
        """A hash of the starts, headings and goals, to the millimetre and milliradian."""
        numbers = np.column_stack([self.trials["scene"], self.trials["yaw"], self.ends().reshape(-1, 6)])
        return hashlib.sha256(np.round(numbers * 1000).astype("<i8").tobytes()).hexdigest()[:16]


def make_benchmark(seed: int, episodes: int) -> Benchmark:
    kinds, scenes, trials = list(RECIPES), {}, []
    for episode in range(episodes):
        turn, kind = divmod(episode, len(kinds))
        shortest, changes = RECIPES[kinds[kind]]
        rng = generator(seed, "benchmark", episode)
        for tile in itertools.count(turn):  # a building may lack the storeys for this episode
            key = kinds[kind], tile % TILES_PER_KIND
            if key not in scenes:
                scenes[key] = make_tile(key[0], seed, "benchmark", key[1])
            if trial := draw_trial(scenes[key], shortest, changes[turn % len(changes)], rng):
                trials.append((list(scenes).index(key), *trial))
                break
    return Benchmark(list(scenes.values()), np.array(trials, TRIAL))


def benchmark_in(scene: Scene, seed: int, episodes: int) -> Benchmark:
    """Episodes in a user's scene. Every second goal is on another level, if the scene has one within reach.

    They keep off the open land around a building, which an endless ground plane makes most of the scene.
    """
    trials, built_up = [], scene.standing_room & scene.among_obstacles
    levels = [
        np.ptp(scene.nodes["position"][where, 2]) if where.any() else 0 for where in (built_up, scene.standing_room)
    ]
    is_building = built_up.sum() * CELL**2 >= SMALLEST_BUILDING and levels[0] > levels[1] - LEVEL
    draw = partial(draw_trial, scene, allowed=built_up if is_building else None)
    for episode in range(episodes):
        rng = generator(seed, "own scene", episode)
        across = draw(1.0, ANY, rng) if episode % 2 else None
        if not (trial := across or draw(4.0, SAME, rng) or draw(1.0, SAME, rng)):
            raise RomnavError("the scene has no start and goal that are a metre apart, with room for a G1 to stand")
        trials.append((0, *trial))
    return Benchmark([scene], np.array(trials, TRIAL))


def draw_trial(
    scene: Scene,
    shortest: float,
    change: Change,
    rng: np.random.Generator,
    longest: float = LONGEST,
    allowed: np.ndarray | None = None,
) -> tuple[int, float, int, float, float] | None:
    places = np.flatnonzero(scene.standing_room if allowed is None else allowed)
    heights = scene.nodes["position"][places, 2]
    for _ in range(20 if len(places) and np.ptp(heights) > change[0] else 0):
        start = rng.integers(len(places))
        lengths, climbs = geodesics(scene.nodes, places[start], longest)[places], heights - heights[start]
        fitting = (
            (lengths >= shortest) & (lengths <= longest) & (np.abs(climbs) > change[0]) & (np.abs(climbs) <= change[1])
        )
        if fitting.any():
            goal = rng.choice(np.flatnonzero(fitting))
            return places[start], rng.uniform(-np.pi, np.pi), places[goal], lengths[goal], climbs[goal]
    return None


def write_benchmark(folder: Path, benchmark: Benchmark) -> None:
    write_scenes(folder, benchmark.scenes)
    write_table(folder / "episodes.parquet", "benchmark episodes", columns_of(benchmark.trials))


def read_benchmark(folder: Path) -> Benchmark:
    columns, _ = read_table(folder / "episodes.parquet", "benchmark episodes")
    return Benchmark(read_scenes(folder), records_of(columns, TRIAL))
