"""Inner walls with doors: between rooms, along corridors and around stairs. Doorways join `keep_free`."""

import numpy as np

from romnav.world.tiles.plan import WALL, Rect, wall

DOOR_WIDTHS, DOOR_HEIGHT = (1.0, 1.6), 2.1
NARROWEST_ROOM = 3.5
WALL_PER_DOOR = 6.0  # m
CORRIDOR_WIDTHS = (1.5, 2.8)


def rooms(
    rng: np.random.Generator, area: Rect, height: float, keep_free: list[Rect], largest: float
) -> list[np.ndarray]:
    """Split `area` into rooms of at most `largest` m², where `keep_free` allows."""
    for attempt in range(12 if area.area > largest else 0):
        axis = int(area.y1 - area.y0 > area.x1 - area.x0) ^ (attempt >= 8)  # the long way first
        low, high = area[axis] + NARROWEST_ROOM, area[axis + 2] - NARROWEST_ROOM
        cut = low + (high - low) * rng.random()
        first, second = (area._replace(**{"xy"[axis] + end: cut}) for end in "10")
        line = Rect(*second[:2], *first[2:])
        if low < high and not line.grown(WALL).meets(keep_free):
            walls = _wall_with_doors(rng, np.array(line[:2]), np.array(line[2:]), height, keep_free)
            return walls + [part for half in (first, second) for part in rooms(rng, half, height, keep_free, largest)]
    return []


def corridor(
    rng: np.random.Generator, area: Rect, height: float, keep_free: list[Rect], largest: float
) -> list[np.ndarray]:
    """A corridor from end to end of `area`, with rooms on both sides; only rooms if none fits."""
    for _ in range(20):
        axis, width = int(rng.integers(2)), rng.uniform(*CORRIDOR_WIDTHS)
        near = rng.uniform(area[axis] + NARROWEST_ROOM, area[axis + 2] - NARROWEST_ROOM - width)
        low, high = ("xy"[axis] + end for end in "01")
        hall = area._replace(**{low: near, high: near + width})
        if hall.meets(keep_free):
            continue
        walls = []
        for cut, side in ((near, high), (near + width, low)):
            line = area._replace(**{low: cut, high: cut})
            walls += _wall_with_doors(rng, np.array(line[:2]), np.array(line[2:]), height, keep_free)
            walls += rooms(rng, area._replace(**{side: cut}), height, keep_free, largest)
        keep_free.append(hall)
        return walls
    return rooms(rng, area, height, keep_free, largest)


def shaft(
    rng: np.random.Generator, around: Rect, ends: list[np.ndarray], height: float, keep_free: list[Rect]
) -> list[np.ndarray]:
    """Four walls, with a door in the one nearest to each of the plan's points `ends`."""
    sides = around.sides
    doors: list[list[float]] = [[] for _ in sides]  # m along each side
    for end in ends:
        nearest = [np.clip(end, np.minimum(*side), np.maximum(*side)) for side in sides]
        side = np.linalg.norm(np.subtract(nearest, end), axis=1).argmin()
        doors[side].append(float(np.linalg.norm(nearest[side] - sides[side][0])))
    walls = []
    for (start, end), middles in zip(sides, doors, strict=True):
        half, length = rng.uniform(*DOOR_WIDTHS) / 2 + WALL / 2, float(np.linalg.norm(end - start))
        gaps = [(max(middle - half, 0), min(middle + half, length)) for middle in sorted(middles)]
        walls += wall_with_gaps(start, end, gaps, height, keep_free)
    return walls


def _wall_with_doors(
    rng: np.random.Generator, start: np.ndarray, end: np.ndarray, height: float, keep_free: list[Rect]
) -> list[np.ndarray]:
    length = float(np.linalg.norm(end - start))
    doors, gaps = max(1, round(length / WALL_PER_DOOR)), []
    for door in range(doors):
        width = rng.uniform(*DOOR_WIDTHS) + WALL  # each jamb reaches half a thickness into the gap
        near = door * length / doors + rng.uniform(0.3, length / doors - width - 0.3)
        gaps.append((near, near + width))
    return wall_with_gaps(start, end, gaps, height, keep_free)


def wall_with_gaps(
    start: np.ndarray, end: np.ndarray, gaps: list[tuple[float, float]], height: float, keep_free: list[Rect]
) -> list[np.ndarray]:
    """Each gap is a doorway between two distances from `start`."""
    along, parts, reached = (end - start) / np.linalg.norm(end - start), [], start
    for gap in gaps:
        near, far = (start + along * distance for distance in gap)
        parts += [wall(reached, near, 0, height), wall(near, far, DOOR_HEIGHT, height)]
        keep_free.append(Rect(*np.minimum(near, far), *np.maximum(near, far)).grown(0.8))
        reached = far
    return [*parts, wall(reached, end, 0, height)]
