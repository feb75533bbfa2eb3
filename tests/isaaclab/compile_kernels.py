"""Step the environment with every launch replaced by its compilation for an H100, and print the kernels' names."""

from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import torch
from numba import cuda

from romnav.core.cuda import Cuda, _for_kernels
from romnav.navigation.env import NavigationEnv
from romnav.navigation.rom import Rom
from romnav.navigation.task import Navigation
from romnav.perception.vae import Encoder
from romnav.stages.params import load_params
from romnav.world.atlas import Atlas
from romnav.world.tiles.generate import make_tile

HOPPER = (9, 0)
compiled = {}


class Compiler(Cuda):
    def run_blocks(self, function, blocks, threads, *arguments):
        if function not in compiled:
            signature = (function.typeof_pyval(_for_kernels(arguments)),)
            compiled[function], _ = cuda.compile(
                function.py_func, signature, fastmath=True, cc=HOPPER, device=False, abi="numba"
            )
            served = function.py_func.__closure__[0].cell_contents if function.py_func.__closure__ else function
            assert ".entry" in compiled[function]
            print(served.py_func.__name__)

    def fetch(self, array):
        return np.ones(array.shape, array.dtype)  # nothing has run


params, rng, device = load_params("smoke", Path(__file__).parents[2]), np.random.default_rng(0), Compiler("cpu")
atlas = Atlas([make_tile("room", 0, "test", 0)])
encoders = {name: Encoder(sensor, getattr(params.encoders, name)) for name, sensor in params.sensors}
with patch("numba.cuda.dispatcher.get_current_device", lambda: SimpleNamespace(compute_capability=HOPPER)):
    task = Navigation(atlas, Rom(atlas, 1, rng, 0.4, device), encoders, rng, device=device)
    device.empty = lambda shape, dtype: device.put(np.zeros(shape, dtype))  # torch indexes with some
    NavigationEnv(task, params.task, rng).step(torch.zeros(1, 3))
