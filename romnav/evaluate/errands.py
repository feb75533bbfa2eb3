"""The waypoint benchmark's episodes with their scenes: generated indoors, on our tiles."""

import itertools
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from romnav.core.errors import RomnavError
from romnav.core.frames import yaw_quats
from romnav.core.seeds import generator
from romnav.evaluate.benchmark import SAME, draw_trial
from romnav.waypoints.actions import STOP, STRIDES, TURNS, Action, moved
from romnav.waypoints.episodes import Episode, Goal, Info, Instruction
from romnav.waypoints.scripted import plan_for
from romnav.world.routes import route_between
from romnav.world.scene import LEVEL, Scene
from romnav.world.strewing import StrewnScene, strewn
from romnav.world.tiles.generate import make_tile

KINDS, TILES = ("building", "room", "office"), 16  # of each kind
LENGTHS, RADIUS = (8.0, 14.0), 1.0  # m of geodesic; and from the goal, for a success
_FORWARD, _LEFT, _RIGHT = 1, 2, 3  # VLN-CE's numbers for the shortest stride and turns; 0 is stop


class Errand(NamedTuple):
    number: int  # which seeds its hazards
    episode: Episode
    scene: Scene


@lru_cache(len(KINDS) * TILES)
def _tile(kind: str, seed: int, index: int) -> Scene:
    return make_tile(kind, seed, "waypoints", index)


def make_errands(seed: int, count: int) -> list[Errand]:
    """Fewer errands are a prefix of more."""
    return [_errand(seed, number) for number in range(count)]


def _draw(seed: int, number: int) -> tuple[int, Scene, np.ndarray, float, float]:
    """A tile's index and scene; and a route on one storey of it, a heading to start with, and the geodesic."""
    (turn, kind), rng = divmod(number, len(KINDS)), generator(seed, "waypoints", number)
    while True:
        scene = _tile(KINDS[kind], seed, turn % TILES)
        if trial := draw_trial(scene, LENGTHS[0], SAME, rng, LENGTHS[1]):
            start, yaw, goal, geodesic, _ = trial
            if np.ptp((route := route_between(scene, start, goal))[:, 2]) < LEVEL:
                return turn % TILES, scene, route, yaw, geodesic
        turn += 1  # a room may be too small


def _errand(seed: int, number: int) -> Errand:
    index, scene, route, yaw, geodesic = _draw(seed, number)
    plan = plan_for(route, np.r_[route[0, :2], yaw])
    steps = [step for action in plan for step in _shortest_steps(action)]
    poses = itertools.accumulate((step.move() for step in steps), moved, initial=np.r_[route[0, :2], yaw])
    strides = [pose for pose, step in zip(poses, [Action(1), *steps], strict=True) if step.centimetres]
    episode = Episode(
        episode_id=number + 1,
        trajectory_id=number + 1,
        scene_id=f"{scene.kind}-{seed}-{index}.xml",
        start_position=route[0].tolist(),
        start_rotation=yaw_quats(np.array(yaw)).tolist(),
        goals=[Goal(position=route[-1].tolist(), radius=RADIUS)],
        instruction=Instruction(instruction_text=_directions(plan)),
        reference_path=route.round(3).tolist(),
        gt_locations=[(round(x, 3), round(y, 3), round(route[0, 2], 3)) for x, y, _ in strides],
        gt_actions=[*(_FORWARD if step.centimetres else _LEFT if step.degrees > 0 else _RIGHT for step in steps), 0],
        info=Info(geodesic_distance=geodesic),
    )
    return Errand(number, episode, scene)


def _shortest_steps(action: Action) -> list[Action]:
    turn = Action(degrees=TURNS[0] * int(np.sign(action.degrees)))
    return [Action(STRIDES[0])] * (action.centimetres // STRIDES[0]) + [turn] * (abs(action.degrees) // TURNS[0])


def _directions(plan: Sequence[Action]) -> str:
    """Our tiles have no landmarks to name."""
    phrases = []
    for walks, actions in itertools.groupby((step for step in plan if step != STOP), lambda step: step.centimetres > 0):
        centimetres, degrees = np.sum(list(actions), axis=0)
        side = "left" if degrees > 0 else "right"
        phrases.append(f"Walk {centimetres / 100:g} m." if walks else f"Turn {side} by {abs(degrees)} degrees.")
    return " ".join([*phrases, "Stop."])


def with_hazards(errand: Errand, hazards: int, seed: int) -> StrewnScene:
    rng = generator(seed, "waypoint hazards", errand.number)
    try:
        return strewn(errand.scene, errand.episode.route(), hazards, rng)
    except RomnavError as error:
        raise RomnavError(f"episode {errand.episode.episode_id}: {error}") from None
