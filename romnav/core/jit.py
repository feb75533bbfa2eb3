"""Compile hot loops with Numba, and spread them over the cores.

Compiled code uses `fastmath`, which assumes that no value is inf or NaN: use finite sentinels.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import UserProvidedCacheLocator

from romnav.core.sources import source_digest

CACHE = Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("romnav"))
_threads: int = numba.config.NUMBA_NUM_THREADS


class ByContent(UserProvidedCacheLocator):
    """Names a kernel's cache folder by all the code that it can reach, and not by where that code lies.

    Numba's own name would miss edits to helpers in other files, and compile again for each copy that Ray unpacks.
    """

    def get_cache_path(self) -> str:
        return str(CACHE / source_digest(Path(self._py_file)))

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "ByContent":
        return cls(function, file)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and cache it on disk."""
    users_locators, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}.ByContent"
    try:
        return numba.njit(function, cache=True, nogil=True, fastmath=True, error_model="numpy")
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = users_locators


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that kernels call. It is inlined, counts no references, and cannot allocate."""
    return numba.njit(function, fastmath=True, error_model="numpy", forceinline=True, _nrt=False)


def threads() -> int:
    """How many threads `in_parallel` and the physics use: every core, or `NUMBA_NUM_THREADS`."""
    return _threads


def set_threads(count: int) -> None:
    global _threads
    _threads = count


@cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="romnav")


def in_parallel(function: Callable[..., None], count: int, *arguments: Any) -> None:
    """Call `function(first, last, *arguments)` on one slice of `range(count)` per thread."""
    slices = max(1, min(_threads, count))  # a single item stays on its thread, so calls of that size may nest
    edges = [count * index // slices for index in range(slices + 1)]
    others = [
        _pool(_threads - 1).submit(function, edges[index], edges[index + 1], *arguments) for index in range(1, slices)
    ]
    function(edges[0], edges[1], *arguments)
    for other in others:
        other.result()
