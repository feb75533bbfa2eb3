"""Spawns and goals for training: biased to flights and to other levels, and capped in length."""

import numpy as np

from romnav.core.jit import kernel
from romnav.navigation.body import EPISODE
from romnav.navigation.settings import Sampling
from romnav.world.atlas import Atlas
from romnav.world.scene import LEVEL, Scene
from romnav.world.shapes import FLIGHTS
from romnav.world.wavefront import geodesics

SPAWNS_PER_GOAL = 4  # a goal costs two wavefronts, so it serves several episodes
SHORTEST = 1.0  # m
THREE_STOREYS = 4.5  # m of climb, above which every goal is on another level
GOAL_TRIES = 6


class Sampler:
    def __init__(self, atlas: Atlas, count: int, settings: Sampling, rng: np.random.Generator) -> None:
        self._scenes, self._settings, self._rng = atlas.scenes, settings, rng
        self._waiting: list[list[tuple[int, int, float, int]]] = [[] for _ in range(count)]
        self._goals = [np.flatnonzero(scene.standing_room) for scene in atlas.scenes]
        self._flights = [scene.shapes[np.isin(scene.shapes["label"], FLIGHTS)] for scene in atlas.scenes]
        climbs = np.array([np.ptp(scene.nodes["position"][:, 2]) for scene in atlas.scenes])
        self._cross_share = np.select([climbs > THREE_STOREYS, climbs > LEVEL], [1.0, 0.5], 0.0)

    def draw(self, which: np.ndarray) -> np.ndarray:
        for robot in which:
            while not self._waiting[robot]:
                self._waiting[robot] = self._episodes_of_one_goal(int(self._rng.integers(len(self._scenes))))
        return np.array([self._waiting[robot].pop() for robot in which], EPISODE)

    def _episodes_of_one_goal(self, index: int) -> list[tuple[int, int, float, int]]:
        scene, rng = self._scenes[index], self._rng
        cross_level = rng.random(SPAWNS_PER_GOAL) < self._cross_share[index]
        on_flight = rng.random(SPAWNS_PER_GOAL) < self._settings.flight_spawns * bool(len(self._flights[index]))
        for _ in range(GOAL_TRIES):
            goal = rng.choice(self._goals[index])
            distances, heights = self._distances(scene, goal), scene.nodes["position"][:, 2]
            starts = [
                _pick(
                    scene.near_flight if flight else scene.standing_room, distances, heights, goal, cross, rng.random()
                )
                for flight, cross in zip(on_flight, cross_level, strict=True)
            ]
            if max(starts) >= 0:
                break
        yaws = [
            self._along_flight(index, start) if flight else rng.uniform(-np.pi, np.pi)
            for start, flight in zip(starts, on_flight, strict=True)
        ]
        return [(index, start, yaw, goal) for start, yaw in zip(starts, yaws, strict=True) if start >= 0]

    def _distances(self, scene: Scene, goal: int) -> np.ndarray:
        """Zero past the cap."""
        if self._settings.cap_on == "geodesic":
            distances = geodesics(scene.nodes, np.array(goal), self._settings.goal_cap)
        else:
            distances = np.linalg.norm(scene.nodes["position"] - scene.nodes["position"][goal], axis=1)
        return np.where(distances <= self._settings.goal_cap, distances, 0)

    def _along_flight(self, index: int, node: int) -> float:
        """Up or down the nearest flight, whose shapes rise along their own x axes."""
        flights, position = self._flights[index], self._scenes[index].nodes["position"][node]
        x, y, _ = flights["rotation"][np.linalg.norm(flights["centre"] - position, axis=1).argmin(), :, 0]
        return float(np.arctan2(y, x) + np.pi * self._rng.integers(2))


@kernel
def _pick(
    allowed: np.ndarray, distances: np.ndarray, heights: np.ndarray, goal: int, cross_level: bool, draw: float
) -> int:
    """The node at the quantile `draw` of those that qualify as a start; -1 if none does."""
    starts = [
        node
        for node in range(len(allowed))
        if allowed[node] and distances[node] >= SHORTEST and (abs(heights[node] - heights[goal]) > LEVEL) == cross_level
    ]
    return starts[int(draw * len(starts))] if len(starts) else -1
