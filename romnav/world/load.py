"""Turn a user's file into a scene."""

import os
from pathlib import Path

import numpy as np

from romnav.core.errors import RomnavError
from romnav.world.importing import surfaces
from romnav.world.importing.classify import classified
from romnav.world.importing.convert import require_plausible_size, shapes_of
from romnav.world.importing.mjcf import read_mjcf
from romnav.world.importing.trim import with_thick_floors, with_trim
from romnav.world.scene import Scene
from romnav.world.shapes import bounds

SUFFIXES = (".xml", ".mjcf", *surfaces.SUFFIXES)
MOST_SHAPES, LARGEST_FILE = 100_000, 2**30  # and bytes


def load_scene(path: str | os.PathLike[str], up: str | None = None, units: str | None = None) -> Scene:
    """Read MJCF primitives, a mesh or a point cloud, and find its floors, stairs and ramps.

    `up` is "x", "y" or "z", and `units` "m", "cm", "mm", "ft" or "in". They override what the file says.
    """
    path = Path(path)
    if not path.is_file():
        raise RomnavError(f"there is no file {path}")
    if path.suffix.lower() not in SUFFIXES:
        raise RomnavError(f"cannot read {path}: a scene's name ends in one of {', '.join(SUFFIXES)}")
    if path.stat().st_size > LARGEST_FILE:
        raise RomnavError(f"{path} is over the limit of {LARGEST_FILE // 2**30} GiB")
    if path.suffix.lower() in surfaces.SUFFIXES:
        shapes = _few(shapes_of(surfaces.read_surface(path, up, units), path), path)
        return with_thick_floors(with_trim(classified(shapes)))
    if up not in (None, "z") or units not in (None, "m"):
        raise RomnavError("MJCF is in metres with z up, so it takes no other `up` or `units`")
    shapes = _few(read_mjcf(path), path)
    require_plausible_size(np.concatenate(bounds(shapes)), path, "is it in metres?")
    return classified(shapes)


def _few(shapes: np.ndarray, path: Path) -> np.ndarray:
    if not len(shapes):
        raise RomnavError(f"{path} has no surface: its points or triangles are too few or too far apart")
    if len(shapes) > MOST_SHAPES:
        raise RomnavError(f"{path} has {len(shapes):,} shapes; the limit is {MOST_SHAPES:,}")
    return shapes
