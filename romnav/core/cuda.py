"""The GPU as a device: Numba's CUDA kernels, on the memory of torch tensors.

Both libraries use CUDA's default stream, so their work stays in order, and the host never waits for it.
With NUMBA_ENABLE_CUDASIM=1 the tensors are the CPU's, and Numba's simulator runs the kernels.
"""

import math
import warnings
from functools import cache, cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from numba import config, cuda
from numpy.lib.recfunctions import flatten_descr
from numpy.typing import DTypeLike

from romnav.core.device import CPU, Array, Device, DeviceName
from romnav.core.errors import RomnavError

THREADS = 32  # in a block of `run`. Items are few and long, so small blocks spread them over more of the GPU.


class CudaArray:
    """The bytes of a tensor, seen as NumPy's types, which may be records."""

    def __init__(self, memory: torch.Tensor, shape: tuple[int, ...], dtype: np.dtype) -> None:
        self.memory, self.shape, self.dtype = memory, shape, dtype

    def __len__(self) -> int:
        return self.shape[0]

    def on_host(self) -> np.ndarray:
        return self.memory.cpu().numpy().view(self.dtype).reshape(self.shape)

    @cached_property
    def for_kernels(self) -> Any:
        if self.memory.is_cpu:
            return self.on_host()
        interface = {"version": 3, "shape": self.shape, "typestr": self.dtype, "data": (self.memory.data_ptr(), False)}
        return cuda.from_cuda_array_interface(interface, owner=self.memory, sync=False)


class Cuda(Device):
    is_cuda = True

    def __init__(self, torch_device: str) -> None:
        self.torch_device = torch_device

    def put(self, value: Any) -> Array:
        if isinstance(value, tuple):
            return type(value)(*map(self.put, value))
        if not isinstance(value, np.ndarray):
            return value
        memory = torch.from_numpy(value.flatten().view(np.uint8)).to(self.torch_device)
        return CudaArray(memory, value.shape, value.dtype)

    def fetch(self, array: Array) -> np.ndarray:
        return array.on_host()

    def empty(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        shape, dtype = (shape,) if isinstance(shape, int) else shape, np.dtype(dtype)
        memory = torch.empty(math.prod(shape) * dtype.itemsize, dtype=torch.uint8, device=self.torch_device)
        return CudaArray(memory, shape, dtype)

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        array = self.empty(shape, dtype)
        array.memory.zero_()
        return array

    def run(self, function: Any, count: int, *arguments: Any, costly: bool = False) -> None:
        self.run_blocks(_thread_for_each(function), (math.ceil(count / THREADS),), THREADS, count, arguments)

    def run_blocks(self, function: Any, blocks: tuple[int, ...], threads: int, *arguments: Any) -> None:
        if all(blocks):
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*GPU under-utilization")
                function[blocks, threads](_for_kernels(arguments))


def device_named(name: DeviceName) -> Device:
    if name == "cpu":
        return CPU
    if config.ENABLE_CUDASIM:
        return Cuda("cpu")
    if not torch.cuda.is_available():
        raise RomnavError("`device: cuda` needs a GPU, and torch sees none here")
    if not find_spec("numba_cuda"):
        raise RomnavError("`device: cuda` needs numba-cuda; install romnav's `cuda` extra")
    cuda.select_device(index := torch.cuda.current_device())  # workers that share a machine see all its GPUs
    return Cuda(f"cuda:{index}")


def tensor_of(array: Array) -> torch.Tensor:
    """Without a copy. Records, whose fields must all be of one type, gain a last axis."""
    scalar = flatten_descr(array.dtype)[0][1].base
    shape = (*array.shape, array.dtype.itemsize // scalar.itemsize) if array.dtype.names else array.shape
    if isinstance(array, CudaArray):
        return array.memory.view(getattr(torch, scalar.name)).view(shape)
    return torch.from_numpy(array.view(scalar).reshape(shape))


def array_of(tensor: torch.Tensor, device: Device) -> Array:
    """A float32 tensor of the `device`, for its kernels."""
    if not device.is_cuda:
        return tensor.numpy()
    return CudaArray(tensor.contiguous().view(-1).view(torch.uint8), tuple(tensor.shape), np.dtype(np.float32))


def _for_kernels(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_for_kernels, value))
    if isinstance(value, np.ndarray):  # Numba would copy it there and back, at every launch
        raise TypeError("a CUDA kernel was given an array of the host")
    return value.for_kernels if isinstance(value, CudaArray) else value


@cache
def _thread_for_each(function: Any) -> Any:
    def serve(launch: tuple[int, tuple[Any, ...]]) -> None:
        count, arguments = launch
        item = cuda.grid(1)
        if item < count:
            function(item, item + 1, *arguments)

    return cuda.jit(serve, fastmath=True)
