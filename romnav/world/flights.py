"""Stairs and ramps. Each starts at the origin and rises along +x; `shapes.placed` puts it anywhere."""

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.world.shapes import Kind, Label, block, shape

RAMP_THICKNESS = 0.2


def staircase(steps: int, rise: float, run: float, width: float, solid: bool = True) -> np.ndarray:
    """The last tread ends at x = steps·run, z = steps·rise. Unless `solid`, there is space underneath."""
    treads = []
    for step in range(steps):
        underside = 0.0 if solid else max(step - 1, 0) * rise
        low, high = (step * run, -width / 2, underside), ((step + 1) * run, width / 2, (step + 1) * rise)
        treads.append(block(Label.STAIR, low, high))
    return np.concatenate(treads)


def ramp(length: float, height: float, width: float) -> np.ndarray:
    """A slab whose top runs from the origin to x = length, z = height."""
    rotation = Rotation.from_euler("y", -np.arctan2(height, length)).as_matrix()
    centre = np.array([length / 2, 0, height / 2]) - rotation[:, 2] * RAMP_THICKNESS / 2
    half = (np.hypot(length, height) / 2, width / 2, RAMP_THICKNESS / 2)
    return shape(Kind.BOX, Label.RAMP, centre, half, rotation)
