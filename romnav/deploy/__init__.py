"""The runtime on a robot. It needs only NumPy, Numba and ONNX Runtime."""
