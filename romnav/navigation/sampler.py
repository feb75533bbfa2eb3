"""Spawns and goals for training: biased to flights and to other levels, and capped in length."""

import math
from typing import Any, NamedTuple

import numpy as np

from romnav.core.device import CPU, NOBODY, Array, Device
from romnav.core.errors import RomnavError
from romnav.core.jit import helper, kernel
from romnav.core.seeds import below, chance, streams, uniform
from romnav.navigation.body import EPISODE
from romnav.navigation.settings import Sampling
from romnav.world.atlas import Atlas
from romnav.world.fields import Fields
from romnav.world.graph import Graphs, separation
from romnav.world.scene import LEVEL
from romnav.world.shapes import FLIGHTS, Label
from romnav.world.solids import Solids

SPAWNS_PER_GOAL = 4  # a goal costs two wavefronts, so it serves several episodes
SHORTEST = 1.0  # m
THREE_STOREYS = 4.5  # m of climb, above which every goal is on another level
GOAL_TRIES, START_TRIES, FIRST_TRIES = 6, 256, 1000  # in one scene; for one spawn; and for a robot's first episode
WISH = np.dtype(
    [
        ("scene", "i8"),
        ("tries", "i8"),
        ("waiting", "i8"),  # episodes
        ("cross_level", "u1", SPAWNS_PER_GOAL),
        ("on_flight", "u1", SPAWNS_PER_GOAL),
    ],
    align=True,
)


class Spots(NamedTuple):
    nodes: np.ndarray  # of each scene in turn: those with standing room, and then those near a flight
    first: np.ndarray  # [2 × scenes + 1] into `nodes`
    cross_share: np.ndarray  # of each scene's goals
    flight_share: np.ndarray  # of its spawns


class Sampler:
    """Each robot has episodes waiting. When it takes its last, every later `draw` tries one goal for more.

    So no draw loops, or tells the host anything. Should a robot ask before a try has succeeded, it repeats an episode.
    """

    def __init__(
        self, atlas: Atlas, count: int, settings: Sampling, rng: np.random.Generator, device: Device = CPU
    ) -> None:
        self._device, self._cap, (self._solids, self._graphs) = device, settings.goal_cap, atlas.on(device)
        self._wishes, self._waiting = device.zeros(count, WISH), device.zeros((count, SPAWNS_PER_GOAL), EPISODE)
        self._spots, self._random = device.put(_spots(atlas, settings.flight_spawns)), device.put(streams(rng, count))
        self._by_geodesic = settings.cap_on == "geodesic"
        self._distances = Fields(device, self._graphs, count, atlas.most_nodes, self._cap, guide=False)
        for _ in range(FIRST_TRIES):
            self._try_goals()
            if device.fetch(self._wishes)["waiting"].all():
                return
        raise RomnavError(f"the tiles hold no start between {SHORTEST} and {self._cap} m from a goal")

    def draw(self, which: Array) -> Array:
        """An episode for each robot in a list."""
        episodes = self._device.empty(len(which), EPISODE)
        self._device.run(_hand_out, len(which), episodes, which, self._wishes, self._waiting)
        self._try_goals()
        return episodes

    def _try_goals(self) -> None:
        device, count, drawing = self._device, len(self._wishes), (self._wishes, self._spots, self._random)
        goals = device.empty((count, 3), np.int64)
        device.run(_choose_goals, count, goals, *drawing)
        if self._by_geodesic:
            self._distances.renew(goals)
        limits = self._distances.values, self._by_geodesic, self._cap
        device.run(_choose_starts, count, self._waiting, goals, *drawing, *limits, self._solids, self._graphs)


def _spots(atlas: Atlas, flight_spawns: float) -> Spots:
    nodes = [np.flatnonzero(kind) for scene in atlas.scenes for kind in (scene.standing_room, scene.near_flight)]
    climbs = np.array([np.ptp(scene.nodes["position"][:, 2]) for scene in atlas.scenes])
    return Spots(
        np.concatenate(nodes, dtype=np.int32),
        np.cumsum([0, *map(len, nodes)]),
        np.select([climbs > THREE_STOREYS, climbs > LEVEL], [1.0, 0.5], 0.0),
        np.array([flight_spawns * np.isin(scene.shapes["label"], FLIGHTS).any() for scene in atlas.scenes]),
    )


@helper
def _any_spot(spots: Spots, scene: int, near_flight: bool, stream: np.ndarray) -> int:
    """-1 if the scene has none."""
    first, last = spots.first[2 * scene + near_flight], spots.first[2 * scene + near_flight + 1]
    return spots.nodes[first + below(stream, last - first)] if last > first else -1


@helper
def _along_flight(solids: Solids, scene: int, position: Any) -> float:
    """The heading up the nearest flight, whose shapes rise along their own x axes."""
    least, heading = 1e9, 0.0
    for index in range(solids.first_shape[scene], solids.first_shape[scene + 1]):
        shape = solids.shapes[index]
        if shape.label in (Label.STAIR.value, Label.RAMP.value) and separation(shape.centre, position) < least:
            least, heading = separation(shape.centre, position), math.atan2(shape.rotation[1, 0], shape.rotation[0, 0])
    return heading


@kernel
def _hand_out(
    first: int, last: int, episodes: np.ndarray, which: np.ndarray, wishes: np.ndarray, waiting: np.ndarray
) -> None:
    for row in range(first, last):
        i = which[row]
        if i != NOBODY:
            wishes[i].waiting = max(wishes[i].waiting - 1, 0)
            episodes[row] = waiting[i, wishes[i].waiting]


@kernel
def _choose_goals(
    first: int, last: int, goals: np.ndarray, wishes: np.ndarray, spots: Spots, random: np.ndarray
) -> None:
    """Fill `goals` with orders for `Fields`."""
    for i in range(first, last):
        wish, stream, goals[i, 0] = wishes[i], random[i], NOBODY
        if wish.waiting:
            continue
        if wish.tries == 0:
            wish.scene = below(stream, len(spots.cross_share))
            for spawn in range(SPAWNS_PER_GOAL):
                wish.cross_level[spawn] = chance(stream, spots.cross_share[wish.scene])
                wish.on_flight[spawn] = chance(stream, spots.flight_share[wish.scene])
        wish.tries = (wish.tries + 1) % GOAL_TRIES
        goal = _any_spot(spots, wish.scene, False, stream)
        if goal >= 0:
            goals[i, 0], goals[i, 1], goals[i, 2] = i, wish.scene, goal


@kernel
def _choose_starts(
    first: int,
    last: int,
    waiting: np.ndarray,
    goals: np.ndarray,
    wishes: np.ndarray,
    spots: Spots,
    random: np.ndarray,
    geodesics: np.ndarray,
    by_geodesic: bool,
    cap: float,
    solids: Solids,
    graphs: Graphs,
) -> None:
    for i in range(first, last):
        wish, stream, scene, goal = wishes[i], random[i], wishes[i].scene, goals[i, 2]
        nodes = graphs.nodes[graphs.first_node[scene] :]
        for spawn in range(SPAWNS_PER_GOAL if goals[i, 0] != NOBODY else 0):
            for _ in range(START_TRIES):
                start = _any_spot(spots, scene, wish.on_flight[spawn], stream)
                if start < 0:
                    break
                here, there = nodes[start].position, nodes[goal].position
                distance = geodesics[i, start] if by_geodesic else separation(here, there)
                if SHORTEST <= distance <= cap and (abs(here[2] - there[2]) > LEVEL) == wish.cross_level[spawn]:
                    episode = waiting[i, wish.waiting]
                    episode.scene, episode.start, episode.goal = scene, start, goal
                    if wish.on_flight[spawn]:
                        episode.yaw = _along_flight(solids, scene, here) + math.pi * below(stream, 2)
                    else:
                        episode.yaw = uniform(stream, -math.pi, math.pi)
                    wish.waiting, wish.tries = wish.waiting + 1, 0
                    break
