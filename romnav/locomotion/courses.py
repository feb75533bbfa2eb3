"""Small scenes for the walker: a floor, one flight that rises along +x from the origin, and a landing."""

from typing import NamedTuple

import numpy as np

from romnav.world.flights import railing, ramp, staircase, with_open_risers
from romnav.world.shapes import Label, block, placed, rod

LEVELS = 9
HIGHEST_RISE = 0.19  # m
STEEPEST_RAMP = 0.3  # rise over run: 16.7°
APRON = 5.0  # m of level ground before and after the flight


class Course(NamedTuple):
    shapes: np.ndarray
    length: float  # of the flight
    height: float
    width: float
    safe_sides: bool = True  # no drop lies within reach of a robot that strays


def _course(flight: np.ndarray, length: float, height: float, width: float) -> Course:
    floor = block(Label.GROUND, (-3 * APRON, -3 * APRON, -0.3), (length + APRON, 3 * APRON, 0))
    landing = block(Label.GROUND, (length, -3 * APRON, -0.3), (length + 3 * APRON, 3 * APRON, height))
    return Course(np.concatenate([floor, flight, landing]), length, height, width)


def stair_course(steps: int, rise: float, run: float, width: float, open_risers: bool = False) -> Course:
    treads = staircase(steps, rise, run, width)
    return _course(with_open_risers(treads) if open_risers else treads, steps * run, steps * rise, width)


def ramp_course(length: float, slope: float, width: float) -> Course:
    return _course(ramp(length, length * slope, width), length, length * slope, width)


def yard(rng: np.random.Generator, obstacles: int) -> Course:
    """Level ground. With `obstacles`, it is a terrace with things to bump into and edges to fall from."""
    half = rng.uniform(1.5, 3) if obstacles else 30
    shapes = [block(Label.GROUND, (-half, -half, -0.3), (half, half, 0))]
    for bearing in rng.uniform(-np.pi, np.pi, obstacles):
        crate = block(Label.OBSTACLE, (0, -rng.uniform(0.2, 2), 0), (0.4, 0.2, rng.choice([0.35, 0.6, 2])))
        post = rod(Label.OBSTACLE, (0.2, 0, 0), (0.2, 0, 2), rng.uniform(0.03, 0.2))
        item = placed(crate if rng.random() < 0.8 else post, (rng.uniform(0.7, 2), 0, 0))
        shapes.append(placed(item, (0, 0, 0), bearing))
    return Course(np.concatenate(shapes), 0.0, 0.0, 0.0)


def random_course(rng: np.random.Generator, level: int) -> Course:
    difficulty = (level + rng.random()) / LEVELS
    sides = rng.choice(["wide", "walls", "railings", "open"], p=[0.35, 0.27, 0.27, 0.11])
    width = 12.0 if sides == "wide" else rng.uniform(1.2, 2.0)
    if rng.random() < 0.12:
        course = ramp_course(rng.uniform(1.5, 4), STEEPEST_RAMP * difficulty, width)
    else:
        steps, run = int(rng.integers(4, 16)), rng.uniform(0.26, 0.36)
        course = stair_course(steps, HIGHEST_RISE * difficulty, run, width, open_risers=rng.random() < 0.15)

    guards = []
    for y in (-width / 2, width / 2):
        if sides == "walls":
            guards.append(block(Label.OBSTACLE, (0, y, 0), (course.length, y + np.sign(y) * 0.1, course.height + 2)))
        elif sides == "railings":
            guards.append(railing((0, y, 0.1), (course.length, y, course.height + 0.1)))
    return course._replace(shapes=np.concatenate([course.shapes, *guards]), safe_sides=sides != "open")
