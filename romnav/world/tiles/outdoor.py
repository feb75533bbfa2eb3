"""Outdoor tiles: terraces reached by stairs and ramps, with edges that are mostly unguarded."""

import numpy as np

from romnav.world.flights import RISES, RUNS, SLOPES, railing, ramp, staircase
from romnav.world.shapes import Label, block, placed
from romnav.world.tiles.plan import Rect, clutter, wall

APRON = 1.3  # m of ground kept free at each end of a flight


def outdoor(rng: np.random.Generator) -> np.ndarray:
    land = Rect(0, 0, *rng.uniform(20, 25, 2))
    fences = [wall(start, end, 0, rng.uniform(0.8, 2)) for start, end in land.sides if rng.random() < 0.6]
    return np.concatenate([land.block(Label.GROUND, -0.5, 0), *fences, *_landscape(rng, land, 0.0, 4, [])])


def _landscape(
    rng: np.random.Generator, land: Rect, level: float, terraces: int, taken: list[Rect]
) -> list[np.ndarray]:
    """Raise up to `terraces` on `land`, a higher one on some of those, and scatter obstacles between."""
    shapes = []
    for _ in range(15 * terraces):
        size = rng.uniform(0.25, 0.6, 2) * np.subtract(land[2:], land[:2])
        corner = rng.uniform(land[:2], land[2:] - size)
        terrace, height = Rect(*corner, *corner + size), rng.uniform(0.6, 1.6)
        if not terraces or size.min() < 3 or terrace.meets(taken):
            continue
        parts, above = [], list(taken)
        for start, end in rng.permutation(terrace.sides):
            flight, footprint = _flight_to(rng, start, end, level, height)
            wanted = len(above) - len(taken) < 2
            if wanted and land.holds(footprint) and not footprint.meets(above):
                parts.append(flight)
                above.append(footprint)
            elif rng.random() < 0.3:
                parts.append(railing((*start, level + height), (*end, level + height)))
        if len(above) > len(taken):
            shapes += [terrace.block(Label.GROUND, level, level + height), *parts]
            shapes += _landscape(rng, terrace, level + height, int(level == 0), list(above))
            taken, terraces = [*above, terrace], terraces - 1
    return shapes + clutter(rng, land, level, rng.uniform(0.03, 0.07), taken)


def _flight_to(
    rng: np.random.Generator, start: np.ndarray, end: np.ndarray, level: float, height: float
) -> tuple[np.ndarray, Rect]:
    """Stairs or a ramp that climb to some point of a terrace's side, and the ground that they need."""
    width = rng.uniform(1.4, 2.8)
    if rng.random() < 0.4:
        length = height / rng.uniform(*SLOPES)
        flight = ramp(length, height, width)
    else:
        steps, run = (
            int(rng.integers(np.ceil(height / RISES[1]), np.floor(height / RISES[0]) + 1)),
            rng.uniform(*RUNS),
        )
        length, flight = steps * run, staircase(steps, height / steps, run, width)
    if rng.random() < 0.4:
        flight = np.concatenate([flight, *(railing((0, y, 0), (length, y, height)) for y in (-width / 2, width / 2))])

    side = float(np.linalg.norm(end - start))
    along = (end - start) / side
    inward = np.array([-along[1], along[0]])
    foot = start + along * rng.uniform(width / 2, side - width / 2) - inward * length
    pose = (*foot, level), np.arctan2(inward[1], inward[0])
    needed = block(Label.GROUND, (-APRON, -width / 2, 0), (length + APRON, width / 2, 1))
    return placed(flight, *pose), Rect.around(placed(needed, *pose))
