"""Buildings of several storeys, and single rooms."""

from typing import NamedTuple

import numpy as np

from romnav.world.shapes import Label, placed
from romnav.world.tiles.partitions import corridor, rooms, shaft
from romnav.world.tiles.plan import SLAB, WALL, Rect, clutter, shell, wall
from romnav.world.tiles.stairwell import Stairwell, random_stairwell

Range = tuple[float, float]


class Style(NamedTuple):
    """Ranges of dimensions, and chances of features. The defaults are the benchmark's."""

    sides: Range = (20, 22)
    storeys: tuple[int, ...] = (2, 3)
    storey_height: Range = (2.6, 3.1)
    largest_room: Range = (90, 180)  # m²
    stair_width: Range = (1.3, 2.0)
    solid_stairs: float = 0.0  # with no space underneath
    shafts: float = 0.0  # that the stairs stand behind walls and doors
    corridors: float = 0.0  # for each storey


OFFICE = Style((11, 22), (2, 2, 3), (2.5, 4.0), (30, 200), (1.15, 2.4), solid_stairs=0.5, shafts=0.4, corridors=0.55)
TOWER = OFFICE._replace(sides=(16, 24), storeys=(4, 5), storey_height=(3.0, 4.0))


def _happens(rng: np.random.Generator, chance: float) -> bool:
    """A feature that a style lacks draws no number, so adding one changes no other style's tiles."""
    return chance > 0 and rng.random() < chance


def room(rng: np.random.Generator) -> np.ndarray:
    outline, height = Rect(0, 0, *rng.uniform(8, 15, 2)), rng.uniform(2.6, 3.4)
    return np.concatenate(shell(outline, height) + clutter(rng, outline, 0, rng.uniform(0.12, 0.25), []))


def building(rng: np.random.Generator, style: Style) -> np.ndarray:
    outline, height = Rect(0, 0, *rng.uniform(*style.sides, 2)), rng.uniform(*style.storey_height)
    storeys, enclosed = int(rng.choice(style.storeys)), _happens(rng, style.shafts)
    wells = _place_stairwells(rng, style, outline, height, storeys)
    top = storeys * height
    shapes = [wall(start, end, 0, top) for start, end in outline.sides]
    shapes.append(outline.block(Label.OBSTACLE, top - SLAB, top))
    for storey in range(storeys):
        rising, arriving = wells[storey], wells[storey - 1] if storey else []
        floor = [outline]
        for opening in (opening for well in arriving for opening in well.openings):
            floor = [part for rect in floor for part in rect.without(Rect.around(opening[None]))]
        parts = [rect.block(Label.GROUND, -SLAB, 0) for rect in floor]
        parts += [part for well in rising for part in (well.steps, well.guards)]
        ending = [well for well in arriving if not any(well is other for other in rising)]
        parts += [placed(well.end_guard, (0, 0, -height)) for well in ending]
        keep_free = [_footprint(well) for well in rising + arriving]
        for well in rising + ending if enclosed else []:
            used = [any(well is other for other in group) for group in (rising, arriving)]
            parts += shaft(rng, _footprint(well), list(well.aprons["centre"][used, :2]), height - SLAB, keep_free)
        layout = corridor if _happens(rng, style.corridors) else rooms
        parts += layout(rng, outline, height - SLAB, keep_free, largest=rng.uniform(*style.largest_room))
        parts += clutter(rng, outline, 0, rng.uniform(0.03, 0.08), keep_free)
        shapes.append(placed(np.concatenate(parts), (0, 0, storey * height)))
    return np.concatenate(shapes)


def _footprint(well: Stairwell) -> Rect:
    return Rect.around(np.concatenate([well.openings, well.aprons])).grown(WALL)


def _place_stairwells(
    rng: np.random.Generator, style: Style, outline: Rect, height: float, storeys: int
) -> list[list[Stairwell]]:
    """For each storey, the stairwells that rise from it. Some stand on top of the one below."""
    wells: list[list[Stairwell]] = [[] for _ in range(storeys)]
    for storey in range(storeys - 1):
        below = wells[storey - 1] if storey else []
        wells[storey] = [well for well in below if rng.random() < 0.6 and not well.solid]
        wanted = rng.choice([1, 2], p=[0.25, 0.75])
        for _ in range(200):
            if len(wells[storey]) >= wanted:
                break
            solid = storey == 0 and _happens(rng, style.solid_stairs)
            well = random_stairwell(rng, height, style.stair_width, solid)
            well = well.placed((*outline.random_point(rng), 0), rng.integers(4) * np.pi / 2)
            footprint = _footprint(well)
            if outline.holds(footprint) and not footprint.meets(map(_footprint, below + wells[storey])):
                wells[storey].append(well)
    return wells
