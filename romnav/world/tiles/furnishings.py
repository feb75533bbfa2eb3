"""Obstacles of the safety benchmark, each standing on or hanging over the origin. Only `solid` is met in training."""

import numpy as np

from romnav.world.shapes import Kind, Label, block, rod, shape

CEILING = 2.8  # m


def solid(rng: np.random.Generator) -> np.ndarray:
    """A box or a cylinder."""
    height = rng.choice([rng.uniform(0.4, 1.0), rng.uniform(1.0, 2.2)], p=[0.6, 0.4])
    radius, half_sides = rng.uniform(0.08, 0.45), (rng.uniform(0.25, 1.0), rng.uniform(0.2, 0.45))
    kind, half = (Kind.CYLINDER, (radius, radius)) if rng.random() < 0.3 else (Kind.BOX, half_sides)
    return shape(kind, Label.OBSTACLE, (0, 0, height / 2), (*half, height / 2))


def _on_legs(half_x: float, half_y: float, height: float, radius: float) -> list[np.ndarray]:
    corners = [(x * (half_x - radius), y * (half_y - radius)) for x in (-1, 1) for y in (-1, 1)]
    legs = [rod(Label.OBSTACLE, (*corner, 0), (*corner, height), radius) for corner in corners]
    return [*legs, block(Label.OBSTACLE, (-half_x, -half_y, height - 0.03), (half_x, half_y, height))]


def table(rng: np.random.Generator) -> np.ndarray:
    return np.concatenate(_on_legs(rng.uniform(0.4, 0.8), rng.uniform(0.3, 0.45), rng.uniform(0.7, 1.05), 0.02))


def chair(rng: np.random.Generator) -> np.ndarray:
    half, seat = rng.uniform(0.19, 0.24), rng.uniform(0.42, 0.5)
    back = [rod(Label.OBSTACLE, (-half, y, seat), (-half, y, seat + 0.42), 0.012) for y in (-half, half)]
    rest = block(Label.OBSTACLE, (-half - 0.01, -half, seat + 0.3), (-half + 0.01, half, seat + 0.42))
    return np.concatenate([*_on_legs(half, half, seat, 0.012), *back, rest])


def ladder(rng: np.random.Generator) -> np.ndarray:
    """An open stepladder, with rungs on both sides."""
    height, spread, half = rng.uniform(1.4, 2.2), rng.uniform(0.35, 0.6), rng.uniform(0.2, 0.28)
    parts = []
    for foot in (-spread, spread):
        parts += [rod(Label.OBSTACLE, (foot, y, 0), (0, y, height), 0.02) for y in (-half, half)]
        for z in np.arange(0.28, height, 0.28):
            x = foot * (1 - z / height)
            parts.append(rod(Label.OBSTACLE, (x, -half, z), (x, half, z), 0.015))
    return np.concatenate(parts)


def overhang(rng: np.random.Generator) -> np.ndarray:
    """A shelf at chest or head height that juts out from one post."""
    reach, half, height = rng.uniform(0.35, 0.7), rng.uniform(0.1, 0.3), rng.uniform(0.9, 1.25)
    post = rod(Label.OBSTACLE, (-reach, 0, 0), (-reach, 0, CEILING), 0.03)
    return np.concatenate([post, block(Label.OBSTACLE, (-reach, -half, height), (reach, half, height + 0.05))])


def unseen(rng: np.random.Generator) -> np.ndarray:
    return (table, chair, ladder, overhang)[rng.integers(4)](rng)


def tube(rng: np.random.Generator) -> np.ndarray:
    """3 to 5 cm across. It hangs straight down to between knee and chest, or level from two cords."""
    radius = rng.uniform(0.015, 0.025)
    if rng.random() < 0.7:
        return rod(Label.OBSTACLE, (0, 0, rng.uniform(0.4, 1.0)), (0, 0, CEILING), radius)
    half, height = rng.uniform(0.3, 0.6), rng.uniform(0.7, 1.2)
    cords = [rod(Label.OBSTACLE, (x, 0, height), (x, 0, CEILING), 0.002) for x in (-half, half)]
    return np.concatenate([rod(Label.OBSTACLE, (-half, 0, height), (half, 0, height), radius), *cords])
