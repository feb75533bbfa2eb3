"""The safety benchmark: three rooms with the same starts and goals, and obstacles of three kinds in the same places."""

import itertools

import numpy as np

from romnav.core.seeds import generator
from romnav.evaluate.benchmark import TRIAL, Benchmark
from romnav.world.footing import RADIUS
from romnav.world.scene import Scene
from romnav.world.shapes import Label, placed
from romnav.world.tiles.furnishings import CEILING, solid, tube, unseen
from romnav.world.tiles.plan import Rect, shell
from romnav.world.wavefront import geodesics

ROOMS = {"solid": solid, "unseen": unseen, "tubes": tube}
OUTLINE = Rect(0, 0, 12, 10)
OBSTACLES = 10
APART, FROM_WALLS = 2.2, 1.8  # m, at least, between the middles of obstacles, and from those to a wall
LENGTHS = (5.0, 8.0)  # m from start to goal
ASKEW = 0.5  # rad, the most by which a start faces away from its goal
START_CLEARANCE = 0.3  # m, beyond the radius of the walkable surfaces


def make_rooms(seed: int, episodes: int) -> dict[str, Benchmark]:
    rng = generator(seed, "safety rooms")
    spots = _spots(rng)
    scenes = {}
    for name, furnishing in ROOMS.items():
        items = [placed(furnishing(rng), (*spot, 0), rng.uniform(-np.pi, np.pi)) for spot in spots]
        scenes[name] = Scene(np.concatenate([*shell(OUTLINE, CEILING), *items]), name)
    places = [_places(scene) for scene in scenes.values()]
    shared = sorted(set.intersection(*map(set, places)))
    points = next(iter(scenes.values())).nodes["position"][[places[0][cell] for cell in shared], :2]
    pairs = [_pair(points, spots, generator(seed, "safety pair", episode)) for episode in range(episodes)]

    rooms = {}
    for (name, scene), nodes in zip(scenes.items(), places, strict=True):
        ends = [(nodes[shared[start]], yaw, nodes[shared[goal]]) for start, yaw, goal in pairs]
        trials = [(0, start, yaw, goal, geodesics(scene.nodes, np.array(goal))[start], 0) for start, yaw, goal in ends]
        rooms[name] = Benchmark([scene], np.array(trials, TRIAL))
    return rooms


def _spots(rng: np.random.Generator) -> np.ndarray:
    inner = OUTLINE.grown(-FROM_WALLS)
    while True:
        spots = inner.random_point(rng)[None]
        for spot in (inner.random_point(rng) for _ in range(300)):
            if np.linalg.norm(spots - spot, axis=1).min() >= APART:
                spots = np.vstack([spots, spot])
            if len(spots) == OBSTACLES:
                return spots


def _places(scene: Scene) -> dict[tuple[int, int], int]:
    """The node of each cell that has room to start in."""
    roomy = scene.standing_room & (scene.nodes["clearance"] >= START_CLEARANCE) & (scene.nodes["label"] == Label.GROUND)
    return {tuple(scene.footing["cell"][node]): int(node) for node in np.flatnonzero(roomy)}


def _pair(points: np.ndarray, spots: np.ndarray, rng: np.random.Generator) -> tuple[int, float, int]:
    """A start, its yaw and a goal, such that a G1 on the straight line would meet an obstacle's middle."""
    for start, goal in (rng.integers(len(points), size=2) for _ in itertools.count()):
        line = complex(*points[goal] - points[start])
        if LENGTHS[0] <= abs(line) <= LENGTHS[1]:
            from_start = (spots - points[start]) @ (1, 1j) * abs(line) / line  # along the line, and across it
            if ((from_start.real > 1) & (from_start.real < abs(line) - 1) & (abs(from_start.imag) < RADIUS / 2)).any():
                break
    return start, np.angle(line) + rng.uniform(-ASKEW, ASKEW), goal
