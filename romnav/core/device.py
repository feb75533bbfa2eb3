"""Where kernels run, and their arrays live. This is the CPU; `romnav.core.cuda` has the other device.

A kernel that either can run is `function(first, last, *arguments)`. It serves the items from `first` to `last`,
allocates nothing and returns nothing. A list of robots is an array of their indices, in which NOBODY is skipped: so
kernels can shorten a list without the host learning its length.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from romnav.core.jit import in_parallel

DeviceName = Literal["cpu", "cuda"]
Array = Any  # NumPy's on the CPU
NOBODY = -1


class Device:
    is_cuda = False
    torch_device = "cpu"

    def put(self, value: Any) -> Array:
        """An array of the host, or a NamedTuple that holds some, for kernels. The CPU makes no copy."""
        return value

    def fetch(self, array: Array) -> np.ndarray:
        return array

    def empty(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        return np.empty(shape, dtype)

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        return np.zeros(shape, dtype)

    def run(self, function: Any, count: int, *arguments: Any, costly: bool = False) -> None:
        """Serve `count` items. Only a `costly` kernel is worth the CPU's other threads."""
        if costly:
            in_parallel(function, count, *arguments)
        else:
            function(0, count, *arguments)

    def run_blocks(self, function: Any, blocks: tuple[int, ...], threads: int, *arguments: Any) -> None:
        """Launch a CUDA kernel, whose one parameter is the tuple of `arguments`."""
        raise NotImplementedError


CPU = Device()
