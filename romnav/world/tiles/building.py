"""Buildings of two or three storeys, and single rooms."""

import numpy as np

from romnav.world.shapes import Label, placed
from romnav.world.tiles.plan import WALL, Rect, clutter, wall
from romnav.world.tiles.stairwell import Stairwell, random_stairwell

SLAB = 0.2  # m thick
DOOR_WIDTHS, DOOR_HEIGHT = (1.0, 1.6), 2.1
NARROWEST_ROOM = 3.5
WALL_PER_DOOR = 6.0  # m


def room(rng: np.random.Generator) -> np.ndarray:
    outline, height = Rect(0, 0, *rng.uniform(8, 15, 2)), rng.uniform(2.6, 3.4)
    shell = [outline.block(Label.GROUND, -SLAB, 0), outline.block(Label.OBSTACLE, height, height + SLAB)]
    shell += [wall(start, end, 0, height) for start, end in outline.sides]
    return np.concatenate(shell + clutter(rng, outline, 0, rng.uniform(0.12, 0.25), []))


def building(rng: np.random.Generator) -> np.ndarray:
    outline, height = Rect(0, 0, *rng.uniform(20, 22, 2)), rng.uniform(2.6, 3.1)
    storeys = int(rng.choice([2, 3]))
    wells = _place_stairwells(rng, outline, height, storeys)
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
        parts += [placed(well.end_guard, (0, 0, -height)) for well in arriving if not any(well is r for r in rising)]
        keep_free = [_footprint(well) for well in rising + arriving]
        parts += _partition(rng, outline, height - SLAB, keep_free, largest=rng.uniform(90, 180))
        parts += clutter(rng, outline, 0, rng.uniform(0.03, 0.08), keep_free)
        shapes.append(placed(np.concatenate(parts), (0, 0, storey * height)))
    return np.concatenate(shapes)


def _footprint(well: Stairwell) -> Rect:
    return Rect.around(np.concatenate([well.openings, well.aprons])).grown(WALL)


def _place_stairwells(rng: np.random.Generator, outline: Rect, height: float, storeys: int) -> list[list[Stairwell]]:
    """For each storey, the stairwells that rise from it. Some stand on top of the one below."""
    wells: list[list[Stairwell]] = [[] for _ in range(storeys)]
    for storey in range(storeys - 1):
        below = wells[storey - 1] if storey else []
        wells[storey] = [well for well in below if rng.random() < 0.6]
        wanted = rng.choice([1, 2], p=[0.25, 0.75])
        for _ in range(200):
            if len(wells[storey]) >= wanted:
                break
            well = random_stairwell(rng, height).placed((*outline.random_point(rng), 0), rng.integers(4) * np.pi / 2)
            footprint = _footprint(well)
            if outline.holds(footprint) and not footprint.meets(map(_footprint, below + wells[storey])):
                wells[storey].append(well)
    return wells


def _partition(
    rng: np.random.Generator, area: Rect, height: float, keep_free: list[Rect], largest: float
) -> list[np.ndarray]:
    """Split `area` into rooms by walls with doors. The doorways join `keep_free`."""
    for attempt in range(12 if area.area > largest else 0):
        axis = int(area.y1 - area.y0 > area.x1 - area.x0) ^ (attempt >= 8)  # the long way first
        low, high = area[axis] + NARROWEST_ROOM, area[axis + 2] - NARROWEST_ROOM
        cut = low + (high - low) * rng.random()
        first, second = (area._replace(**{"xy"[axis] + end: cut}) for end in "10")
        line = Rect(*second[:2], *first[2:])
        if low < high and not line.grown(WALL).meets(keep_free):
            walls = _wall_with_doors(rng, np.array(line[:2]), np.array(line[2:]), height, keep_free)
            return walls + [
                part for half in (first, second) for part in _partition(rng, half, height, keep_free, largest)
            ]
    return []


def _wall_with_doors(
    rng: np.random.Generator, start: np.ndarray, end: np.ndarray, height: float, keep_free: list[Rect]
) -> list[np.ndarray]:
    length = float(np.linalg.norm(end - start))
    along, doors = (end - start) / length, max(1, round(length / WALL_PER_DOOR))
    parts, reached = [], start
    for door in range(doors):
        width = rng.uniform(*DOOR_WIDTHS) + WALL  # each jamb reaches half a thickness into the gap
        near = start + along * (door * length / doors + rng.uniform(0.3, length / doors - width - 0.3))
        far = near + along * width
        parts += [wall(reached, near, 0, height), wall(near, far, DOOR_HEIGHT, height)]
        keep_free.append(Rect(*near, *far).grown(0.8))
        reached = far
    return [*parts, wall(reached, end, 0, height)]
