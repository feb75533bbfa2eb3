"""Scenes as Parquet: a table of shapes and a table of walkable surfaces."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from romnav.core.tables import read_table, stacked, unstacked, write_table
from romnav.world.footing import FOOTING
from romnav.world.scene import Scene
from romnav.world.shapes import SHAPE


def write_scenes(folder: Path, scenes: Sequence[Scene]) -> None:
    for table in ("shapes", "footing"):
        columns = stacked("tile", [getattr(scene, table) for scene in scenes])
        write_table(folder / f"{table}.parquet", f"tile {table}", columns, kinds=[scene.kind for scene in scenes])


def read_scenes(folder: Path) -> list[Scene]:
    def per_tile(table: str, dtype: np.dtype) -> tuple[list[np.ndarray], list[str]]:
        columns, facts = read_table(folder / f"{table}.parquet", f"tile {table}")
        return unstacked("tile", columns, dtype), facts["kinds"]

    (shapes, kinds), (footing, _) = per_tile("shapes", SHAPE), per_tile("footing", FOOTING)
    return [Scene(*parts) for parts in zip(shapes, kinds, footing, strict=True)]
