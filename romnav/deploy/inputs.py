"""Checks on what a robot's drivers give. A wrong shape is a mistake in the program; the rest can happen on any walk."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from romnav.core.errors import RomnavError

STALE_AFTER = 0.5  # s
MOST_NUMBERS = 2**25  # in one cloud or image
LARGEST = 1e8  # in size; a double still resolves millimetres there


class Stamped(NamedTuple):
    """A reading, and when it was taken. One that is given bare counts as new."""

    value: ArrayLike | None
    time: float


class Unusable(Exception):
    """Its text is the reason to stop."""


def reading(given: Any, name: str, shape: tuple[int | None, ...], now: float) -> np.ndarray:
    """As floats. None in `shape` is any length."""
    value, taken = given if isinstance(given, Stamped) else (given, now)
    try:
        array = np.asarray(() if value is None else value, float)
    except (TypeError, ValueError) as error:
        raise RomnavError(f"{name} must be numbers: {error}") from None
    if not array.size:
        raise Unusable(f"missing {name}")
    if array.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, array.shape, strict=True)):
        raise RomnavError(f"{name} must have the shape {[want or 'any' for want in shape]}, not {list(array.shape)}")
    if array.size > MOST_NUMBERS:
        raise RomnavError(f"{name} has {array.size:,} numbers; the limit is {MOST_NUMBERS:,}")
    if not abs(now - taken) <= STALE_AFTER:
        raise Unusable(f"stale {name}")
    return array


def finite(given: Any, name: str, size: int, now: float) -> np.ndarray:
    array = reading(given, name, (size,), now)
    if not np.abs(array).max() <= LARGEST:
        raise Unusable(f"non-finite {name}")
    return array.copy()


def moment(time: Any) -> float:
    if time is None or not np.isfinite(time):
        raise Unusable("missing time" if time is None else "non-finite time")
    return float(time)


def unit(quat: np.ndarray, name: str) -> np.ndarray:
    if abs((length := np.linalg.norm(quat)) - 1) > 0.1:
        raise Unusable(f"{name} has no unit quaternion")
    return np.asarray(quat / length)
