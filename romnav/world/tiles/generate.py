"""Seeded tiles. A tile depends only on its seed, its split and its index."""

import itertools

import numpy as np

from romnav.core.seeds import generator
from romnav.world.scene import LEVEL, Scene
from romnav.world.shapes import Label
from romnav.world.tiles.building import building, room
from romnav.world.tiles.outdoor import outdoor

GENERATORS = {"outdoor": outdoor, "room": room, "building": building}


def make_tile(kind: str, seed: int, split: str, index: int) -> Scene:
    """Draw tiles until one is sound. Only its main region is kept as walkable."""
    rng = generator(seed, f"{split} {kind}", index)
    draws = (Scene(GENERATORS[kind](rng), kind) for _ in itertools.count())
    scene = next(filter(_is_sound, draws))
    return Scene(scene.shapes, kind, scene.footing[scene.in_main_region])


def _is_sound(scene: Scene) -> bool:
    """Nearly all of every floor can be reached, and a tile that should have levels does."""
    on_floor = scene.nodes["label"] != Label.OBSTACLE
    climb = np.ptp(scene.nodes["position"][scene.in_main_region, 2])
    return bool(scene.in_main_region[on_floor].mean() > 0.97 and (scene.kind == "room" or climb > LEVEL))
