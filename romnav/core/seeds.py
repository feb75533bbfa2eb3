"""Random numbers that depend on a seed and a purpose, and never on the number of threads."""

import math
import zlib

import numpy as np

from romnav.core.jit import helper


def generator(seed: int, purpose: str, *indices: int) -> np.random.Generator:
    """Generators that differ in any argument are independent."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), *indices])


def streams(rng: np.random.Generator, count: int) -> np.ndarray:
    """[count, 1] states for kernels. `streams[i]` is the stream of robot or image `i`."""
    return rng.integers(2**64, size=(count, 1), dtype=np.uint64)


@helper
def mix(state: np.uint64) -> np.uint64:
    """SplitMix64's output function: 64 well-mixed bits from a counter."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@helper
def branch(stream: np.ndarray) -> np.uint64:
    """The next 64 bits, which can start another stream."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return mix(stream[0])


@helper
def uniform(stream: np.ndarray, low: float, high: float) -> float:
    return low + (high - low) * np.int64(branch(stream) >> np.uint64(11)) * 2.0**-53


@helper
def normal(stream: np.ndarray) -> float:
    return math.sqrt(-2 * math.log(uniform(stream, 1.0, 0.0))) * math.cos(uniform(stream, 0.0, 2 * math.pi))


@helper
def below(stream: np.ndarray, count: int) -> int:
    """One of `range(count)`."""
    return int(uniform(stream, 0.0, 1.0) * count)


@helper
def chance(stream: np.ndarray, probability: float) -> bool:
    return uniform(stream, 0.0, 1.0) < probability
