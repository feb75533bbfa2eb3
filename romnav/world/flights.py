"""Stairs, ramps and railings. A flight starts at the origin and rises along +x."""

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.world.shapes import Kind, Label, Vector, block, rod, shape

RISES, RUNS = (0.12, 0.18), (0.27, 0.35)  # m, the ranges of generated tiles
SLOPES = np.tan(np.radians([8, 15]))
RAMP_THICKNESS, OPEN_TREAD = 0.2, 0.04  # m


def staircase(steps: int, rise: float, run: float, width: float, solid: bool = True) -> np.ndarray:
    """The last tread ends at x = steps·run, z = steps·rise. Unless `solid`, there is space underneath."""
    treads = []
    for step in range(steps):
        underside = 0.0 if solid else max(step - 1, 0) * rise
        low, high = (step * run, -width / 2, underside), ((step + 1) * run, width / 2, (step + 1) * rise)
        treads.append(block(Label.STAIR, low, high))
    return np.concatenate(treads)


def with_open_risers(treads: np.ndarray) -> np.ndarray:
    """A copy in which only the top of each tread is left."""
    thin = treads.copy()
    thin["centre"][:, 2] += treads["half"][:, 2] - OPEN_TREAD / 2
    thin["half"][:, 2] = OPEN_TREAD / 2
    return thin


def ramp(length: float, height: float, width: float) -> np.ndarray:
    """A slab whose top runs from the origin to x = length, z = height."""
    rotation = Rotation.from_euler("y", -np.arctan2(height, length)).as_matrix()
    centre = np.array([length / 2, 0, height / 2]) - rotation[:, 2] * RAMP_THICKNESS / 2
    half = (np.hypot(length, height) / 2, width / 2, RAMP_THICKNESS / 2)
    return shape(Kind.BOX, Label.RAMP, centre, half, rotation)


def railing(start: Vector, end: Vector) -> np.ndarray:
    """Two thin rails and their end posts, above the line between two floor points."""
    rails = [rod(Label.OBSTACLE, np.add(start, up), np.add(end, up), 0.025) for up in ((0, 0, 0.45), (0, 0, 0.9))]
    posts = [rod(Label.OBSTACLE, np.add(foot, (0, 0, -0.2)), np.add(foot, (0, 0, 0.9)), 0.025) for foot in (start, end)]
    return np.concatenate(rails + posts)
