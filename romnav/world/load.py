"""Turn a user's file into a scene."""

import os
from pathlib import Path

import numpy as np

from romnav.core.errors import RomnavError
from romnav.world.classify import classified
from romnav.world.mjcf import read_mjcf
from romnav.world.scene import Scene
from romnav.world.shapes import bounds

SUFFIXES = (".xml", ".mjcf")
MOST_SHAPES = 100_000
LARGEST_PLAN = 300.0**2  # m²
FARTHEST = 2000.0  # m from the origin; float32 resolves a quarter of a millimetre there


def load_scene(path: str | os.PathLike[str]) -> Scene:
    """Read an MJCF file of primitives, and find its floors, stairs and ramps."""
    path = Path(path)
    if not path.is_file():
        raise RomnavError(f"there is no file {path}")
    if path.suffix.lower() not in SUFFIXES:
        raise RomnavError(f"cannot read {path}: scenes are MJCF files, named .xml or .mjcf")
    shapes = read_mjcf(path)
    if len(shapes) > MOST_SHAPES:
        raise RomnavError(f"{path} has {len(shapes):,} shapes; the limit is {MOST_SHAPES:,}")
    corners = np.concatenate(bounds(shapes))
    if not np.abs(corners).max() <= FARTHEST:
        raise RomnavError(f"{path} has a shape that is not within {FARTHEST:g} m of the origin; is it in metres?")
    width, depth, _ = np.ptp(corners, axis=0)
    if width * depth > LARGEST_PLAN:
        raise RomnavError(f"{path} covers {width:.0f} × {depth:.0f} m; the limit is {LARGEST_PLAN:,.0f} m²")
    return classified(shapes)
