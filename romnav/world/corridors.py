"""The hazard benchmark's corridors: raised walkways along +x, with a drop on both sides."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from romnav.core.errors import RomnavError
from romnav.world.hazards import CLASSES, ITEM, MARKS, Hazard, outline_of, random_item, solids_of
from romnav.world.passage import has_passage
from romnav.world.shapes import Label, block
from romnav.world.solids import Solids, gather_solids, heights_below

LENGTH, WIDTH, DEPTH = 8.0, 1.5, 0.7  # m; the last is that of the drop and of every gap
START = -0.4  # m: the x at which a robot stands
HAZARDS = {1: 3, 2: 4, 3: 6}  # by level
STREWN = (0.8, 7.6)  # m along the corridor
OFF_CENTRE, APART = 0.3, 0.7  # m: the most between a hazard and the centre line, and the least along it between two
TREADS, RUN = 6, 0.3
_TRIES = 200


class Corridor(NamedTuple):
    shapes: np.ndarray  # the ground, and then the items that have a height
    items: np.ndarray


def _slab(start: float, end: float, top: float, middle: float = 0.0, width: float = WIDTH) -> np.ndarray:
    return block(Label.GROUND, (start, middle - width / 2, -DEPTH), (end, middle + width / 2, top))


def _uneven(level: int, rng: np.random.Generator) -> list[np.ndarray]:
    side, spread, slabs = WIDTH / 3, 0.02 * level, []
    for middle in (-side, 0, side):
        edges = np.r_[0, np.arange(rng.uniform(0.1, side), LENGTH - 0.05, side), LENGTH]
        tops = rng.uniform(-spread, spread, len(edges) - 1)
        slabs += [_slab(*slab, middle, side) for slab in zip(edges[:-1], edges[1:], tops, strict=True)]
    return slabs


def _stairs(level: int, rng: np.random.Generator) -> list[np.ndarray]:
    flight = RUN * np.arange(TREADS)
    edges = np.r_[0, rng.uniform(1.2, 1.6) + flight, rng.uniform(4.9, 5.3) + flight, LENGTH]
    tops = (0.04 + 0.04 * level) * (TREADS - np.abs(np.arange(-TREADS, TREADS + 1)))
    return [_slab(*slab) for slab in zip(edges[:-1], edges[1:], tops, strict=True)]


def _squares(side: float, gap: float, columns: int, rng: np.random.Generator) -> list[np.ndarray]:
    lead = rng.uniform(0.05, 0.4)
    starts = np.arange(lead + gap, LENGTH - side - gap - 0.05, side + gap)
    middles = (np.arange(columns) - (columns - 1) / 2) * (side + gap)
    tops = [_slab(x, x + side, rng.uniform(-0.01, 0.01), y, side) for x in starts for y in middles]
    return [_slab(0, lead, 0), *tops, _slab(starts[-1] + side + gap, LENGTH, 0)]


TERRAINS: dict[str, Callable[[int, np.random.Generator], list[np.ndarray]]] = {
    "uneven": _uneven,
    "stairs": _stairs,
    "stakes": lambda level, rng: _squares(0.4 - 0.05 * level, 0.05 * level, 4, rng),
    "stonebridge": lambda level, rng: _squares(0.8 - 0.1 * level, 0.05 * level, 1, rng),
}
_SMALL_TOPS = ("stakes", "stonebridge")  # these carry only phones and stains


def make_corridor(terrain: str, level: int, rng: np.random.Generator, hazards: int | None = None) -> Corridor:
    """With the level's number of hazards, unless another is given. A clean path of footsteps leads through it."""
    pit = block(Label.GROUND, (-3, -3, -DEPTH - 0.2), (LENGTH + 4, 3, -DEPTH))
    ends = _slab(-1.5, 0, 0), _slab(LENGTH, LENGTH + 2.5, 0)
    ground = np.concatenate([pit, *ends, *TERRAINS[terrain](level, rng)])
    solids, flat = gather_solids([ground]), CLASSES["invisible"]
    kinds = np.resize(rng.permutation(flat if terrain in _SMALL_TOPS else list(Hazard)), 12)
    kinds = kinds[: HAZARDS[level] if hazards is None else hazards]
    for _ in range(_TRIES):
        items = np.empty(0, ITEM)
        for kind in np.sort(kinds):  # the largest first, since they fit in the fewest places
            items = _strewn(items, random_item(Hazard(kind), rng), solids, terrain == "uneven", rng)
        if len(items) == len(kinds) and has_passage(ground, items, LENGTH + 0.3, WIDTH):
            for kind in rng.choice(flat, MARKS):
                items = _strewn(items, random_item(Hazard(kind), rng, harmless=True), solids, False, rng)
            return Corridor(np.concatenate([ground, solids_of(items)]), items)
    raise RomnavError(f"{len(kinds)} hazards leave no way through a corridor of {terrain} at level {level}")


def _strewn(items: np.ndarray, item: np.ndarray, solids: Solids, rough: bool, rng: np.random.Generator) -> np.ndarray:
    """`items`, with `item` if it finds a place. A solid one needs level ground under its corners, unless `rough`."""
    corners, harmless = outline_of(item), item["harmless"][0]
    for _ in range(_TRIES):
        place = rng.uniform(*STREWN), rng.uniform(-1, 1) * (WIDTH / 3 if harmless else OFF_CENTRE)
        away = np.abs(items["centre"][:, :2] - place)
        if np.any(np.hypot(*away.T) < 0.45 if harmless else away[:, 0] < APART):
            continue
        heights = heights_below(solids, np.c_[corners + place, np.full(len(corners), 9.0)])
        if heights.min() > -DEPTH / 2 and (rough or np.ptp(heights) < 0.005):
            item["centre"] = *place, heights.max()
            return np.concatenate([items, item])
    return items
