"""How a scene looks: its floor, its lighting, and the colours of what lies on it."""

import math
from enum import IntEnum
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter

from romnav.core.jit import helper
from romnav.core.seeds import mix
from romnav.world.hazards import Hazard

_SIDE = 128  # of the tiling patch of noise
Colour = tuple[float, float, float]


class Floor(IntEnum):
    CONCRETE = 0
    PLANKS = 1
    TILES = 2
    CHEQUERS = 3
    MARBLE = 4
    TERRAZZO = 5


LOOK = np.dtype(
    [
        ("floor", "i4"),
        ("colours", "f4", (2, 3)),  # linear albedos, between which the floor's pattern moves
        ("across", "f4", 2),  # the pattern's x axis over its period in metres
        ("shift", "f4", 2),  # into the noise
        ("grain", "f4"),
        ("gloss", "f4"),
        ("sun", "f4", 3),  # towards it, times its strength
        ("shadows", "f4"),  # their depth
        ("lamps", "f4"),  # radiance, which glossy things mirror
        ("exposure", "f4", 3),  # times the light's colour
    ],
    align=True,
)


def smooth_noise(rng: np.random.Generator) -> np.ndarray:
    """A tiling patch with unit deviation, and features about one unit of `noise_at` across."""
    noise = gaussian_filter(rng.standard_normal((_SIDE, _SIDE)), 1.3, mode="wrap")
    return (noise / noise.std()).astype(np.float32)


def random_looks(rng: np.random.Generator, perturbation: np.ndarray) -> np.ndarray:
    """Light and colour always vary. Perturbation widens both."""
    count, spread = len(perturbation), 1 + perturbation[:, None]
    looks = np.zeros(count, LOOK)
    looks["floor"] = rng.integers(len(Floor), size=count)
    base = rng.uniform(0.1, 0.55, (count, 1)) * np.exp(rng.normal(0, 0.17, (count, 3)) * spread)
    other = base * rng.uniform(0.45, 0.9, (count, 1)) * np.exp(rng.normal(0, 0.08, (count, 3)))
    looks["colours"] = np.stack([base, other], axis=1).clip(0, 0.9)
    angle, bearing = rng.uniform(-np.pi, np.pi, (2, count))
    looks["across"] = np.c_[np.cos(angle), np.sin(angle)] / rng.uniform(0.2, 0.6, (count, 1))
    looks["shift"] = rng.uniform(0, _SIDE, (count, 2))
    looks["grain"], looks["gloss"] = rng.uniform(0.01, 0.09, count), rng.uniform(-0.2, 0.5, count).clip(0)
    looks["sun"] = np.c_[np.cos(bearing), np.sin(bearing), rng.uniform(0.6, 2, count)] * rng.uniform(
        0.1, 0.5, (count, 1)
    )
    looks["shadows"], looks["lamps"] = rng.uniform(-0.3, 0.7, count).clip(0), rng.uniform(4, 14, count)
    looks["exposure"] = np.exp((rng.uniform(-0.4, 0.2, (count, 1)) + rng.normal(0, 0.05, (count, 3))) * spread)
    return looks


@helper
def noise_at(noise: np.ndarray, x: float, y: float) -> float:
    i, j = math.floor(4 * x), math.floor(4 * y)
    down, right, last = 4 * x - i, 4 * y - j, _SIDE - 1
    near = noise[i & last, j & last] * (1 - right) + noise[i & last, j + 1 & last] * right
    return near + down * (
        noise[i + 1 & last, j & last] * (1 - right) + noise[i + 1 & last, j + 1 & last] * right - near
    )


@helper
def ramp(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@helper
def drawn(seed: int, index: int) -> float:
    """The seed's number of that index, from 0 to 1."""
    return np.int64(mix(np.uint64(seed * 977 + index)) >> np.uint64(40)) * 2.0**-24


@helper
def _pattern(look: Any, noise: np.ndarray, x: float, y: float) -> float:
    u = x * look.across[0] + y * look.across[1] + look.shift[0]
    v = y * look.across[0] - x * look.across[1] + look.shift[1]
    row, column = math.floor(u), math.floor(v)
    if look.floor == Floor.PLANKS:
        plank = math.floor(2.5 * v)
        board = drawn(plank, math.floor(u / 3 + drawn(plank, 0)))
        return max(0.6 * board + 0.15 * noise_at(noise, u + plank, 14 * v), ramp(10 * abs(2.5 * v - plank - 0.5) - 4))
    if look.floor == Floor.TILES:
        return max(0.4 * drawn(row, column), ramp(25 * max(abs(u - row - 0.5), abs(v - column - 0.5)) - 11))
    if look.floor == Floor.CHEQUERS:
        return float((row + column) % 2)
    if look.floor == Floor.MARBLE:
        return ramp(1 - 3 * abs(noise_at(noise, 0.6 * u, 0.6 * v) + 0.25 * noise_at(noise, 3 * v, 3 * u)))
    if look.floor == Floor.TERRAZZO:
        return ramp(2 * noise_at(noise, 8 * u, 8 * v) - 1)
    return ramp(0.5 + 0.2 * noise_at(noise, u, v) + 0.1 * noise_at(noise, 4 * v, 4 * u))


@helper
def blend(first: Any, second: Any, share: float) -> Colour:
    return (
        first[0] + share * (second[0] - first[0]),
        first[1] + share * (second[1] - first[1]),
        first[2] + share * (second[2] - first[2]),
    )


@helper
def floor_colour(look: Any, noise: np.ndarray, x: float, y: float) -> Colour:
    colour = blend(look.colours[0], look.colours[1], _pattern(look, noise, x, y))
    return blend(colour, (0.0, 0.0, 0.0), look.grain * noise_at(noise, 25 * x, 25 * y))


@helper
def item_colour(item: Any, floor: Colour) -> Colour:
    """A mark has the colour of the hazard that it resembles."""
    red, green, blue, shade = drawn(item.look, 0), drawn(item.look, 1), drawn(item.look, 2), drawn(item.look, 3)
    if item.kind == Hazard.WATER:
        return blend(floor, (0.0, 0.0, 0.0), 0.18 + 0.22 * shade)
    if item.kind == Hazard.OIL:
        return blend(floor, (0.02 + 0.1 * red, 0.02 + 0.06 * green, 0.04 * blue), 0.45 + 0.45 * shade)
    grey = 0.02 + 0.6 * shade ** (3 if item.kind == Hazard.PHONE else 1)
    return blend((grey, grey, grey), (0.7 * red**2, 0.7 * green**2, 0.7 * blue**2), drawn(item.look, 4) ** 2)
