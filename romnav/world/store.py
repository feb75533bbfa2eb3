"""Scenes as Parquet: a table of shapes and a table of walkable surfaces."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from romnav.core.tables import columns_of, read_table, records_of, write_table
from romnav.world.footing import FOOTING
from romnav.world.scene import Scene
from romnav.world.shapes import SHAPE


def write_scenes(folder: Path, scenes: Sequence[Scene]) -> None:
    for table in ("shapes", "footing"):
        parts = [getattr(scene, table) for scene in scenes]
        tile = np.repeat(np.arange(len(parts), dtype=np.int32), list(map(len, parts)))
        columns = {"tile": tile, **columns_of(np.concatenate(parts))}
        write_table(folder / f"{table}.parquet", f"tile {table}", columns, kinds=[scene.kind for scene in scenes])


def read_scenes(folder: Path) -> list[Scene]:
    def per_tile(table: str, dtype: np.dtype) -> tuple[list[np.ndarray], list[str]]:
        columns, facts = read_table(folder / f"{table}.parquet", f"tile {table}")
        return np.split(records_of(columns, dtype), np.flatnonzero(np.diff(columns["tile"])) + 1), facts["kinds"]

    (shapes, kinds), (footing, _) = per_tile("shapes", SHAPE), per_tile("footing", FOOTING)
    return [Scene(*parts) for parts in zip(shapes, kinds, footing, strict=True)]
