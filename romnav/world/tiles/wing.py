"""A wing of a school, hotel or clinic: dead-end rooms along a corridor, and stairs in rooms of their own.

The corridor runs along x, with its middle at y = 0.
"""

import itertools
from typing import NamedTuple

import numpy as np

from romnav.world.flights import with_open_risers
from romnav.world.shapes import Label, placed
from romnav.world.tiles.partitions import CORRIDOR_WIDTHS, DOOR_WIDTHS, NARROWEST_ROOM, wall_with_gaps
from romnav.world.tiles.plan import SLAB, WALL, Rect, clutter
from romnav.world.tiles.stairwell import Stairwell, random_stairwell

LENGTHS, STOREY_HEIGHTS, ROOM_SIDES, STAIR_WIDTHS = (11, 30), (2.7, 3.9), (3.2, 7.0), (1.2, 2.0)  # m
GROUNDS = (3.0, 7.0)  # m of land around a wing that has an entrance
PASSAGE = 1.3  # m beside stairs


class Room(NamedTuple):
    area: Rect
    door: np.ndarray  # [2, 2]: the ends of its doorway in the plan
    well: Stairwell | None = None


def wing(rng: np.random.Generator) -> np.ndarray:
    length, half, height = rng.uniform(*LENGTHS), rng.uniform(*CORRIDOR_WIDTHS) / 2, rng.uniform(*STOREY_HEIGHTS)
    hall, storeys = Rect(0, -half, length, half), int(rng.choice([2, 2, 3]))
    sites = rng.permutation(4)[: 1 + (length > 18 and rng.random() < 0.6)]  # the two sides, and the two ends
    stairs = {int(site): _stair_room(rng, hall, site, height) for site in sites}
    rows = [_row(rng, hall, side, stairs.get(site)) for site, side in enumerate((1, -1))]
    body = Rect(0, rows[1][0].area.y0, length, rows[0][0].area.y1)
    slabs = [body, *(room.area for site, room in stairs.items() if site >= 2)]
    rooms = [*rows[0], *rows[1], *(room for site, room in stairs.items() if site >= 2)]

    has_grounds, doors = rng.random() < 0.35, [room.door for room in rooms]
    free_ends = [x for site, x in ((2, 0.0), (3, length)) if site not in stairs]
    entrances = [np.array([(x, -0.7), (x, 0.7)]) for x in free_ends if has_grounds]
    entrances += [room.door + (0, room.area.y1 - half) for room in rows[0][::3] if has_grounds and not room.well][:1]
    lines = _outlines([hall, *(room.area for room in rooms)])
    land = Rect(*np.min(slabs, axis=0)[:2], *np.max(slabs, axis=0)[2:]).grown(rng.uniform(*GROUNDS))

    shapes = [slab.block(Label.OBSTACLE, storeys * height - SLAB, storeys * height) for slab in slabs]
    for storey in range(storeys):
        wells, keep_free = [room.well for room in stairs.values() if room.well], [room.area for room in stairs.values()]
        floor = [land] if has_grounds and storey == 0 else slabs
        for opening in (opening for well in wells for opening in well.openings if storey):
            floor = [part for rect in floor for part in rect.without(Rect.around(opening[None]))]
        parts = [rect.block(Label.GROUND, -SLAB, 0) for rect in floor]
        for well in wells:
            parts += [well.steps, well.guards] if storey < storeys - 1 else [placed(well.end_guard, (0, 0, -height))]
        for line in lines:
            parts += _pierced(line, doors + entrances * (storey == 0), height, keep_free)
        for room in rooms:
            parts += clutter(rng, room.area, 0, rng.uniform(0.02, 0.12), keep_free)
        shapes.append(placed(np.concatenate(parts), (0, 0, storey * height)))
    return np.concatenate(shapes)


def _outlines(areas: list[Rect]) -> list[np.ndarray]:
    """The areas' sides, [2, 2] each. Those that meet in one straight line are joined."""
    lines: list[np.ndarray] = []
    for side in sorted(np.sort(side, axis=0).round(4).tolist() for area in areas for side in area.sides):
        across = int(side[0][0] != side[1][0])
        for line in lines:
            if (line[:, across] == side[0][across]).all() and side[0][1 - across] <= line[1, 1 - across]:
                line[1] = np.maximum(line[1], side[1])
                break
        else:
            lines.append(np.array(side))
    return lines


def _doubles_back(well: Stairwell) -> bool:
    return bool(np.ptp(well.aprons["centre"][:, 0]) < 0.5)


def _pierced(line: np.ndarray, doors: list[np.ndarray], height: float, keep_free: list[Rect]) -> list[np.ndarray]:
    """A wall between the ends of `line`, with those doorways that lie on it."""
    own = [door for door in doors if Rect(*line.ravel()).grown(1e-3).holds(Rect(*door.min(0), *door.max(0)))]
    gaps = sorted((min(ends), max(ends)) for ends in (np.linalg.norm(door - line[0], axis=1) for door in own))
    return wall_with_gaps(line[0], line[1], gaps, height - SLAB, keep_free)


def _doorway(rng: np.random.Generator, first: float, last: float, y: float) -> np.ndarray:
    """Somewhere in a wall that runs along x."""
    width = min(rng.uniform(*DOOR_WIDTHS) + WALL, last - first - 0.2)
    near = first + 0.1 + (last - first - 0.2 - width) * rng.random()
    return np.array([(near, y), (near + width, y)])


def _row(rng: np.random.Generator, hall: Rect, side: int, stairs: Room | None) -> list[Room]:
    """The rooms on the left (+1) or right (-1) of the corridor."""
    depth = stairs.area.y1 - stairs.area.y0 if stairs else rng.uniform(*ROOM_SIDES)
    near, rooms = side * hall.y1, [stairs] if stairs else []
    low, high = sorted((near, near + side * depth))
    for first, last in [(0, stairs.area.x0), (stairs.area.x1, hall.x1)] if stairs else [(0, hall.x1)]:
        cuts = np.linspace(first, last, 1 + int(np.ceil((last - first - 1e-3) / rng.uniform(4, ROOM_SIDES[1]))))
        rooms += [Room(Rect(a, low, b, high), _doorway(rng, a, b, near)) for a, b in itertools.pairwise(cuts)]
    return rooms


def _stair_room(rng: np.random.Generator, hall: Rect, site: int, height: float) -> Room:
    """It is laid out with its door on y = 0 and its floor towards +y, and then moved to its site."""
    well = max((random_stairwell(rng, height, STAIR_WIDTHS, solid=False) for _ in range(2)), key=_doubles_back)
    well = well._replace(steps=with_open_risers(well.steps)) if rng.random() < 0.2 else well
    doubles_back = _doubles_back(well)
    usual_turns = 1 if doubles_back or site >= 2 else 2 * rng.integers(2)  # facing the door, or along the corridor
    well = well.placed((0, 0, 0), np.pi / 2 * (usual_turns if rng.random() < 0.8 else rng.integers(4)))
    used = Rect.around(np.concatenate([well.openings, well.aprons])).grown(WALL)
    is_tight = doubles_back and well.aprons["centre"][:, 1].max() < used.y0 + 1.5
    beside, before = (np.zeros(2), rng.uniform(0, 0.6)) if is_tight else (rng.permutation([0, PASSAGE]), PASSAGE)
    before = max(before, NARROWEST_ROOM - (used.y1 - used.y0))
    room = Rect(used.x0 - beside[0], used.y0 - before, used.x1 + beside[1], used.y1)
    if (width := room.x1 - room.x0) > hall.x1 - NARROWEST_ROOM:
        return _stair_room(rng, hall, site, height)

    door = _doorway(rng, room.x0, room.x1, room.y0)
    if site < 2:
        door = np.array([(room.x0 + 0.1, room.y0), (room.x1 - 0.1, room.y0)]) if rng.random() < 0.25 else door
        places = [0, hall.x1 - width, *(x for x in rng.uniform(2.5, hall.x1, 2) if x < hall.x1 - width - 2.5)]
        first = rng.choice(places)
        anchor, target = (room.x0, room.y0), (first + width * site, hall.y1 * (1 - 2 * site))
    else:
        anchor, target = door.mean(axis=0), (hall.x1 * (site - 2), 0.0)
    yaw, turn = np.pi * (0, 1, 0.5, -0.5)[site], (1, -1, 1j, -1j)[site]
    offset = complex(*target) - turn * complex(*anchor)
    points = (np.vstack([np.reshape(room, (2, 2)), door]) @ (1, 1j) * turn + offset)[:, None].view(float)
    area = Rect(*points[:2].min(axis=0), *points[:2].max(axis=0))
    return Room(area, points[2:], well.placed((offset.real, offset.imag, 0), yaw))
