"""The Poisson safety filter. It needs only NumPy and Numba, so that it runs on the robot."""
