"""Things on the floor that a foot must not touch, and harmless marks that look like them."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from romnav.core.jit import helper
from romnav.world.shapes import SHAPE, Kind, Label, block, placed, rod


class Hazard(IntEnum):
    CRATE = 0
    BOX = 1
    BOTTLE = 2
    PHONE = 3
    WATER = 4
    OIL = 5


CLASSES = {  # by how an elevation map shows them
    "visible": (Hazard.CRATE, Hazard.BOX),
    "ambiguous": (Hazard.BOTTLE,),
    "invisible": (Hazard.PHONE, Hazard.WATER, Hazard.OIL),
}
SIZES = {  # m: the least and the most length, width and height
    Hazard.CRATE: ((0.25, 0.3, 0.06), (0.5, 0.6, 0.24)),
    Hazard.BOX: ((0.15, 0.15, 0.05), (0.35, 0.35, 0.18)),
    Hazard.BOTTLE: ((0.24, 0.071, 0.071),) * 2,
    Hazard.PHONE: ((0.163, 0.079, 0.014),) * 2,
    Hazard.WATER: ((0.1, 0.09, 0), (0.45, 0.4, 0)),
    Hazard.OIL: ((0.1, 0.09, 0), (0.45, 0.4, 0)),
}
MARKS = 4  # harmless ones that are strewn with a set of hazards
SPREAD = 0.2  # m above and below its centre within which a stain wets the ground, so it runs over a tread's edge
LOBES = 0.07  # of a stain's radius: the depth of its three lobes
ITEM = np.dtype(
    [
        ("centre", "f4", 3),  # on the ground
        ("half", "f4", 2),
        ("heading", "f4", 2),  # cosine and sine
        ("height", "f4"),
        ("kind", "i2"),
        ("harmless", "?"),  # a flat, matt mark with the outline and colour of its kind
        ("look", "u4"),  # the seed of its colours
    ],
    align=True,
)


class Litter(NamedTuple):
    items: np.ndarray  # ITEM records of all scenes
    first_item: np.ndarray  # [scenes + 1] into `items`


def gather_litter(scenes: Sequence[np.ndarray]) -> Litter:
    return Litter(np.concatenate(scenes), np.cumsum([0, *map(len, scenes)]))


def random_item(kind: Hazard, rng: np.random.Generator, harmless: bool = False) -> np.ndarray:
    """An array of one item, at the origin. Crates and boxes stand roughly square to the x axis."""
    length, width, height = rng.uniform(*SIZES[kind])
    yaw = rng.uniform(-1, 1) * (0.3 if kind in CLASSES["visible"] else np.pi)
    shape = (length / 2, width / 2), (np.cos(yaw), np.sin(yaw)), 0 if harmless else height
    return np.array([((0, 0, 0), *shape, kind, harmless, rng.integers(2**32))], ITEM)


def outline_of(item: np.ndarray) -> np.ndarray:
    """For an array of one item: the five points on which it rests, from its centre. A flat one needs no corners."""
    cos, sin = item["heading"][0]
    corners = np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]) * item["half"] * (item["height"] > 0)
    return corners @ np.array([[cos, sin], [-sin, cos]])


def solids_of(items: np.ndarray) -> np.ndarray:
    """A shape for each item that has a height, in their order."""
    shapes = [np.empty(0, SHAPE)]
    for item in items[items["height"] > 0]:
        (length, width), height = item["half"], item["height"]
        if item["kind"] == Hazard.BOTTLE:
            solid = rod(Label.OBSTACLE, (width - length, 0, width), (length - width, 0, width), width)
            solid["kind"] = Kind.CAPSULE
        else:
            solid = block(Label.OBSTACLE, (-length, -width, 0), (length, width, height))
        shapes.append(placed(solid, item["centre"], np.arctan2(*item["heading"][::-1])))
    return np.concatenate(shapes)


@helper
def on_item(item: Any, x: float, y: float) -> tuple[float, float]:
    """A point of the plan, along the item's length and width."""
    x, y = x - item.centre[0], y - item.centre[1]
    return x * item.heading[0] + y * item.heading[1], y * item.heading[0] - x * item.heading[1]


@helper
def is_near(item: Any, x: float, y: float, reach: float) -> bool:
    """Always true within `reach` of the item's outline; a quick test that rules most points out."""
    return max(abs(x - item.centre[0]), abs(y - item.centre[1])) < item.half[0] + item.half[1] + reach


@helper
def outside(item: Any, x: float, y: float) -> float:
    """How far a point of the plan lies outside the item's outline; negative inside. For a stain, to first order."""
    along, across = on_item(item, x, y)
    if item.kind < Hazard.WATER:
        past_end, past_side = abs(along) - item.half[0], abs(across) - item.half[1]
        return math.sqrt(max(past_end, 0.0) ** 2 + max(past_side, 0.0) ** 2) + min(max(past_end, past_side), 0.0)
    along, across = along / item.half[0] + 1e-6, across / item.half[1]
    radius = math.sqrt(along**2 + across**2)
    cos = along / radius
    slope = math.sqrt((along / item.half[0]) ** 2 + (across / item.half[1]) ** 2) / radius
    return (radius - 1 - LOBES * cos * (4 * cos * cos - 3)) / slope


@helper
def reaches(item: Any, z: float) -> bool:
    """Whether a surface at this height, inside the outline, is part of the item."""
    return -SPREAD < z - item.centre[2] < max(SPREAD, item.height + 0.03)
