import os

os.environ.setdefault("NUMBA_ENABLE_CUDASIM", "1")  # before any test imports Numba; 0 tests the kernels on a GPU
