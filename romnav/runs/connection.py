"""Ray for the length of one stage: the cluster at `RAY_ADDRESS`, or an embedded one that talks only to loopback."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import platformdirs

from romnav.core import jit
from romnav.core.errors import RomnavError
from romnav.core.sources import PACKAGE

OBJECT_STORE = 256 * 2**20  # bytes; Ray would reserve 30% of the machine's memory
_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}


def cluster_address() -> str | None:
    return os.environ.get("RAY_ADDRESS") or None


@contextmanager
def connected(cores: int) -> Iterator[None]:
    """Once in a process: Ray keeps the token that it first read. Each worker gets `cores` threads."""
    # Numba ignores a task's share of the cores, and `ray submit` tells torch that it has one.
    threads = {"NUMBA_NUM_THREADS": str(cores), "OMP_NUM_THREADS": str(cores), "GOMP_SPINCOUNT": "10000"}
    with TemporaryDirectory(prefix="romnav-") as home:
        if address := cluster_address():
            _join(address, threads)
        else:
            _embed(Path(home), threads)
        import ray

        try:
            yield
        finally:
            ray.shutdown()


def _join(address: str, threads: dict[str, str]) -> None:
    """Workers get this process's own copy of the package, whatever they have installed."""
    os.environ.update(_QUIET)
    import ray

    environment = {"py_modules": [str(PACKAGE)], "excludes": ["__pycache__"], "env_vars": threads}
    try:
        ray.init(address, runtime_env=environment, logging_level=logging.ERROR)
    except (ConnectionError, ValueError, ray.exceptions.AuthenticationError) as error:
        raise RomnavError(f"cannot join the Ray cluster at RAY_ADDRESS={address}: {error}") from None


def _embed(home: Path, threads: dict[str, str]) -> None:
    # Unless it finds this file in its home, Ray asks cloud metadata addresses where it runs.
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    private = {
        "HOME": str(home),
        "NUMBA_CACHE_DIR": str(jit.CACHE),  # it would otherwise follow HOME, as would the next two
        "HF_HOME": os.environ.get("HF_HOME", str(platformdirs.user_cache_path("huggingface"))),
        "XDG_CACHE_HOME": str(platformdirs.user_cache_path()),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: use 127.0.0.1, and ask no DNS server
        "GLOO_SOCKET_IFNAME": "lo",
        "NCCL_SOCKET_IFNAME": "lo",
    }
    with patch.dict(os.environ, private | threads | _QUIET):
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
