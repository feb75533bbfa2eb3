"""Rectangles of a floor plan, and the walls and clutter that stand on them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from romnav.world.shapes import Label, Vector, block, bounds, placed
from romnav.world.tiles.furnishings import solid

WALL, SLAB = 0.12, 0.2  # m thick


class Rect(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @staticmethod
    def around(shapes: np.ndarray) -> "Rect":
        low, high = bounds(shapes)
        return Rect(*low.min(axis=0)[:2].tolist(), *high.max(axis=0)[:2].tolist())

    @property
    def area(self) -> float:
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    @property
    def sides(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Anticlockwise, so the inside is on the left."""
        corners = np.array([(self.x0, self.y0), (self.x1, self.y0), (self.x1, self.y1), (self.x0, self.y1)])
        return list(zip(corners, np.roll(corners, -1, axis=0), strict=True))

    def grown(self, margin: float) -> "Rect":
        return Rect(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def meets(self, others: Iterable["Rect"]) -> bool:
        return any(self.x0 < x1 and x0 < self.x1 and self.y0 < y1 and y0 < self.y1 for x0, y0, x1, y1 in others)

    def holds(self, other: "Rect") -> bool:
        return self.x0 <= other.x0 and self.y0 <= other.y0 and other.x1 <= self.x1 and other.y1 <= self.y1

    def without(self, hole: "Rect") -> list["Rect"]:
        if not self.meets([hole]):
            return [self]
        x0, x1 = max(self.x0, hole.x0), min(self.x1, hole.x1)
        beside = self._replace(x1=x0), self._replace(x0=x1)
        in_line = Rect(x0, self.y0, x1, hole.y0), Rect(x0, hole.y1, x1, self.y1)
        return [part for part in beside + in_line if min(part.x1 - part.x0, part.y1 - part.y0) > 1e-4]

    def random_point(self, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(self[:2], self[2:])

    def block(self, label: Label, bottom: float, top: float) -> np.ndarray:
        return block(label, (self.x0, self.y0, bottom), (self.x1, self.y1, top))


def wall(start: Vector, end: Vector, bottom: float, top: float) -> np.ndarray:
    """Between two points of the plan that share an x or a y."""
    low, high = np.minimum(start[:2], end[:2]) - WALL / 2, np.maximum(start[:2], end[:2]) + WALL / 2
    return Rect(*low, *high).block(Label.OBSTACLE, bottom, top)


def shell(outline: Rect, height: float) -> list[np.ndarray]:
    """The floor, ceiling and walls of an empty room."""
    slabs = [outline.block(Label.GROUND, -SLAB, 0), outline.block(Label.OBSTACLE, height, height + SLAB)]
    return slabs + [wall(start, end, 0, height) for start, end in outline.sides]


def clutter(
    rng: np.random.Generator, area: Rect, floor: float, per_m2: float, keep_free: list[Rect]
) -> list[np.ndarray]:
    """Solid furniture, crates, pillars and trunks, turned at random."""
    items = []
    for _ in range(rng.poisson(per_m2 * area.area)):
        item = placed(solid(rng), (*area.random_point(rng), floor), rng.uniform(0, np.pi))
        if area.holds(footprint := Rect.around(item)) and not footprint.meets(keep_free):
            items.append(item)
    return items
