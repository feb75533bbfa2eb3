"""Straight, L-shaped and switchback stairs between two storeys."""

import itertools
from typing import NamedTuple

import numpy as np

from romnav.world.flights import RISES, RUNS, railing, staircase
from romnav.world.shapes import Label, Vector, block, placed
from romnav.world.tiles.plan import wall

PARAPET = 1.0  # m
APRON = 1.5  # m of floor kept free at each end


class Stairwell(NamedTuple):
    """Arrays of shapes, with the lower floor at z = 0."""

    steps: np.ndarray  # treads and landings
    guards: np.ndarray  # walls or railings, also around the opening upstairs
    end_guard: np.ndarray  # upstairs, across the opening above the first step
    openings: np.ndarray  # boxes whose plans are cut from the floor above
    aprons: np.ndarray  # boxes whose plans stay free of walls and furniture: the entry, and the exit
    solid: bool  # filled underneath, so it cannot stand over other stairs

    def placed(self, offset: Vector, yaw: float) -> "Stairwell":
        steps, guards, end_guard, openings, aprons = (placed(part, offset, yaw) for part in self[:-1])
        return Stairwell(steps, guards, end_guard, openings, aprons, self.solid)


class _Builder:
    """Lays flights and landings one after another, as a walker would meet them."""

    def __init__(self, height: float, width: float, walled: bool) -> None:
        self.height, self.width, self.walled = height, width, walled
        self.position, self.yaw = np.zeros(3), 0.0  # the middle of the edge reached so far
        self.steps: list[np.ndarray] = []
        self.guards: list[np.ndarray] = []
        self.openings: list[np.ndarray] = []

    def point(self, ahead: float, left: float, up: float = 0.0) -> np.ndarray:
        cos, sin = np.cos(self.yaw), np.sin(self.yaw)
        return self.position + np.array([cos * ahead - sin * left, sin * ahead + cos * left, up])

    def slab(self, start: float, end: float) -> np.ndarray:
        return placed(
            block(Label.GROUND, (start, -self.width / 2, -0.2), (end, self.width / 2, 0)), self.position, self.yaw
        )

    def guard_upstairs(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        if self.walled:
            return wall(start, end, self.height, self.height + PARAPET)
        return railing((*start[:2], self.height), (*end[:2], self.height))

    def guard(self, start: np.ndarray, end: np.ndarray) -> None:
        if self.walled:
            self.guards.append(wall(start, end, 0, self.height + PARAPET))
        else:
            self.guards += [railing(start, end), self.guard_upstairs(start, end)]

    def advance(self, steps: np.ndarray, length: float, climb: float) -> None:
        self.steps.append(steps)
        self.openings.append(self.slab(0, length))
        for side in (-self.width / 2, self.width / 2):
            self.guard(self.point(0, side), self.point(length, side, climb))
        self.position = self.point(length, 0, climb)

    def turn(self, side: int, gap: float | None) -> None:
        """A landing that turns to the left (+1) or right (-1); twice, if there is a `gap` between the flights."""
        width = self.width
        reach = width / 2 if gap is None else 1.5 * width + gap
        landing = block(Label.GROUND, (0, -side * width / 2, -0.2), (width, side * reach, 0))
        self.steps.append(placed(landing, self.position, self.yaw))
        self.openings.append(self.steps[-1])
        corners = [(0, -width / 2), (width, -width / 2), (width, reach), *([] if gap is None else [(0, reach)])]
        for (ahead, left), (next_ahead, next_left) in itertools.pairwise(corners):
            self.guard(self.point(ahead, side * left), self.point(next_ahead, side * next_left))
        if gap is None:
            self.position, self.yaw = self.point(width / 2, side * width / 2), self.yaw + side * np.pi / 2
        else:
            self.position, self.yaw = self.point(0, side * (width + gap)), self.yaw + np.pi


def random_stairwell(rng: np.random.Generator, height: float, widths: tuple[float, float], solid: bool) -> Stairwell:
    steps = int(rng.integers(np.ceil(height / RISES[1]), np.floor(height / RISES[0]) + 1))
    rise, run = height / steps, rng.uniform(*RUNS)
    builder = _Builder(height, rng.uniform(*widths), walled=rng.random() < 0.5)
    entry = builder.slab(-APRON, 0)
    end_guard = builder.guard_upstairs(builder.point(0, -builder.width / 2), builder.point(0, builder.width / 2))

    form = rng.choice(["straight", "L", "switchback"])
    first = {"straight": steps, "L": int(steps * rng.uniform(0.3, 0.7)), "switchback": steps // 2}[form]
    for count in (first, steps - first) if first < steps else (steps,):
        if builder.steps:
            builder.turn(rng.choice([-1, 1]), gap=0.1 if form == "switchback" else None)
        flight = staircase(count, rise, run, builder.width, solid=False)
        builder.advance(placed(flight, builder.position, builder.yaw), count * run, count * rise)
    aprons = np.concatenate([entry, builder.slab(0, APRON)])
    treads = np.concatenate(builder.steps)
    if solid:
        treads["centre"][:, 2] = treads["half"][:, 2] = (treads["centre"][:, 2] + treads["half"][:, 2]) / 2
    return Stairwell(
        treads,
        np.concatenate(builder.guards),
        end_guard,
        np.concatenate(builder.openings),
        aprons,
        solid,
    )
