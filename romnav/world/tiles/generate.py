"""Seeded tiles. A tile depends only on its seed, its split and its index."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np

from romnav.core.seeds import generator
from romnav.world.scene import LEVEL, Scene
from romnav.world.shapes import Label, placed
from romnav.world.tiles.building import OFFICE, TOWER, Style, building, room
from romnav.world.tiles.outdoor import outdoor
from romnav.world.tiles.wing import wing

GENERATORS: dict[str, Callable[[np.random.Generator], np.ndarray]] = {
    "outdoor": outdoor,
    "room": room,
    "building": partial(building, style=Style()),
    "office": partial(building, style=OFFICE),
    "tower": partial(building, style=TOWER),
    "wing": wing,
}


def make_tile(kind: str, seed: int, split: str, index: int, turned: bool = False) -> Scene:
    """Draw tiles until one is sound. Only its main region is kept as walkable. It may be `turned` off the axes."""
    rng = generator(seed, f"{split} {kind}", index)
    yaw = rng.uniform(0, np.pi / 2) if turned else 0.0
    draws = (Scene(placed(GENERATORS[kind](rng), (0, 0, 0), yaw), kind) for _ in itertools.count())
    scene = next(filter(_is_sound, draws))
    return Scene(scene.shapes, kind, scene.footing[scene.in_main_region])


def _is_sound(scene: Scene) -> bool:
    """Nearly all of every floor can be reached, and a tile that should have levels does."""
    on_floor = scene.nodes["label"] != Label.OBSTACLE
    climb = np.ptp(scene.nodes["position"][scene.in_main_region, 2])
    return bool(scene.in_main_region[on_floor].mean() > 0.97 and (scene.kind == "room" or climb > LEVEL))
