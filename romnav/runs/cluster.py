"""An embedded Ray that lives as long as one stage, and talks only to loopback."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from unittest.mock import patch

import platformdirs

from romnav.core import jit
from romnav.core.errors import RomnavError

T = TypeVar("T")
OBJECT_STORE = 256 * 2**20  # bytes; Ray would reserve 30% of the machine's memory


@contextmanager
def local_ray() -> Iterator[None]:
    """Once in a process: Ray keeps the token that it made in the first private home."""
    with TemporaryDirectory(prefix="romnav-") as home:
        # Unless it finds this file in its home, Ray asks cloud metadata addresses where it runs.
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        private = {
            "HOME": home,
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: use 127.0.0.1, and ask no DNS server
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
            "NUMBA_CACHE_DIR": str(jit.CACHE),  # it would otherwise follow HOME
            "HF_HOME": os.environ.get("HF_HOME", str(platformdirs.user_cache_path("huggingface"))),  # as would this
            "NUMBA_NUM_THREADS": "1",  # Numba ignores a task's share of the cores
        }
        with patch.dict(os.environ, private):
            import ray  # it reads the variables on import

            if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
                raise RomnavError("Ray was imported before romnav could confine it to loopback")
            ray.init(
                "local",
                num_cpus=jit.threads(),
                object_store_memory=OBJECT_STORE,
                include_dashboard=False,
                logging_level=logging.ERROR,
            )
        try:
            yield
        finally:
            ray.shutdown()


def fan_out(function: Callable[..., T], calls: Iterable[tuple[Any, ...]]) -> Iterator[T]:
    """`function(*call)` as Ray tasks, in order, with only a few results in memory at a time. Within `local_ray`."""
    import ray

    assert ray.is_initialized()  # it would otherwise start itself, and reach off the machine
    task, running = ray.remote(function), deque[Any]()
    try:
        for call in calls:
            running.append(task.remote(*call))
            if len(running) > 2 * jit.threads():
                yield ray.get(running.popleft())
        while running:
            yield ray.get(running.popleft())
    except ray.exceptions.RayTaskError as error:
        raise (error.cause if isinstance(error.cause, RomnavError) else error) from None
