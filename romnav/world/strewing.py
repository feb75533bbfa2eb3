"""Strew hazards along a route through any scene."""

import numpy as np

from romnav.core.errors import RomnavError
from romnav.world.footing import HEADROOM
from romnav.world.hazards import CLASSES, ITEM, MARKS, Hazard, outline_of, random_item, solids_of
from romnav.world.routes import lengths_along
from romnav.world.scene import Scene
from romnav.world.solids import Solids, gather_solids, heights_below

ON_THE_ROUTE, BESIDE = 0.4, 1.0  # the share of hazards that lie on it; and m, within which the others lie
APART, FROM_START = 0.7, 0.9  # m between the middles of two items, where there is room; and from the start
_KERB = 0.2  # m: the most by which an item's ground differs from the route's
_TRIES = 600


class StrewnScene(Scene):
    """Its walkable graph is that of the bare scene, since a robot may step over any hazard."""

    def __init__(self, bare: Scene, items: np.ndarray) -> None:
        super().__init__(np.concatenate([bare.shapes, solids_of(items)]), bare.kind, bare.footing)
        self.nodes, self.standing_room, self.near_flight = bare.nodes, bare.standing_room, bare.near_flight
        self.items = items


def items_of(scene: Scene) -> np.ndarray:
    return scene.items if isinstance(scene, StrewnScene) else np.empty(0, ITEM)


def strewn(scene: Scene, route: np.ndarray, hazards: int, rng: np.random.Generator) -> StrewnScene:
    return StrewnScene(scene, items_along(route, scene.shapes, hazards, rng))


def items_along(route: np.ndarray, shapes: np.ndarray, hazards: int, rng: np.random.Generator) -> np.ndarray:
    """Kinds come in turn, in a random order. Marks follow the hazards, where they find room."""
    solids, items = gather_solids([shapes]), np.empty(0, ITEM)
    kinds = np.r_[np.resize(rng.permutation(list(Hazard)), hazards), rng.choice(CLASSES["invisible"], MARKS)]
    for index, kind in enumerate(kinds if hazards else ()):
        reach = BESIDE * (index >= round(ON_THE_ROUTE * hazards))
        item = _placed(Hazard(kind), index >= hazards, reach, items, solids, route, rng)
        if item is None and index < hazards:
            raise RomnavError(f"a route of {lengths_along(route)[-1]:.1f} m has no room for {hazards} hazards")
        items = items if item is None else np.concatenate([items, item])
    return items


def _placed(
    kind: Hazard,
    harmless: bool,
    reach: float,
    others: np.ndarray,
    solids: Solids,
    route: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray | None:
    """Late tries are for a stain, which needs no level ground, and lie closer to the others."""
    for late in np.linspace(-1, 1, _TRIES).clip(0):
        item = random_item(Hazard.WATER if late > 0.5 else kind, rng, harmless)
        (yaw, bearing), spot = rng.uniform(-np.pi, np.pi, 2), route[rng.integers(len(route))]
        item["heading"] = np.cos(yaw), np.sin(yaw)
        item["centre"] = centre = spot + reach * rng.random() ** 0.5 * np.array([np.cos(bearing), np.sin(bearing), 0])
        crowded = np.any(np.linalg.norm(others["centre"] - centre, axis=1) < APART * (1 - late / 2))
        if crowded or np.linalg.norm(centre - route[0]) < FROM_START:
            continue
        heights = heights_below(solids, np.c_[outline_of(item) + centre[:2], np.full(5, spot[2] + HEADROOM)])
        if np.abs(heights - spot[2]).max() < _KERB and np.ptp(heights) < 0.005:
            item["centre"][0, 2] = heights.max()
            return item
    return None
