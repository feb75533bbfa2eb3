"""Read a mesh or a point cloud, in metres with z up."""

import codecs
import io
import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from romnav.core.errors import RomnavError

SUFFIXES = (".obj", ".stl", ".ply", ".glb", ".dae", ".pcd")
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}
AXES = ("x", "y", "z")
MOST_CORNERS = 30_000_000  # points, or three for each triangle


class Surface(NamedTuple):
    corners: np.ndarray  # [N, 3, 3] of triangles, or [N, 1, 3] of points
    up: str | None = None  # where the file says, as for the next
    metres: float | None = None

    def is_mesh(self) -> bool:
        return self.corners.shape[1] == 3


def read_surface(path: Path, up: str | None, units: str | None) -> Surface:
    """`up` and `units` override the file's. Where neither says, z is up and a unit is a metre."""
    for name, value, choices in (("up", up, AXES), ("units", units, METRES)):
        if value not in (None, *choices):
            raise RomnavError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    try:
        found = {".dae": _collada, ".pcd": _pcd}.get(path.suffix.lower(), _trimesh)(path)
    except RomnavError:
        raise
    except Exception as error:  # the readers let many kinds through
        raise RomnavError(f"cannot read {path} as {path.suffix[1:].upper()}: {error or type(error).__name__}") from None
    corners = found.corners[np.isfinite(found.corners).all(axis=(1, 2))].astype(float)
    if not len(corners):
        raise RomnavError(f"{path} has no triangles or points")
    up, metres = up or found.up, METRES[units] if units else found.metres or 1.0
    return Surface(_upright(corners, up or "z") * metres, up, metres)


def _upright(corners: np.ndarray, up: str) -> np.ndarray:
    """A quarter turn, as modelling tools make it: with y up, x stays x."""
    x, y, z = np.moveaxis(corners, -1, 0)
    return np.stack({"x": (-y, -z, x), "y": (x, -z, y), "z": (x, y, z)}[up], axis=-1)


def _require_few(corners: int, path: Path) -> None:
    if corners > MOST_CORNERS:
        raise RomnavError(f"{path} is over the limit of {MOST_CORNERS:,} points or {MOST_CORNERS // 3:,} triangles")


def _trimesh(path: Path) -> Surface:
    import trimesh

    logging.getLogger("trimesh").addHandler(logging.NullHandler())
    kind, content = path.suffix[1:].lower(), path.read_bytes().removeprefix(codecs.BOM_UTF8)
    scene = trimesh.load_scene(io.BytesIO(content), kind, process=False, skip_materials=True)  # so opens no other file
    parts = [(pose, scene.geometry[name]) for pose, name in map(scene.graph.get, scene.graph.nodes_geometry)]
    meshes = [(pose, part.triangles) for pose, part in parts if isinstance(part, trimesh.Trimesh) and len(part.faces)]
    placed = meshes or [(pose, np.asarray(part.vertices)[:, None]) for pose, part in parts]
    _require_few(sum(corners.size // 3 for _, corners in placed), path)
    corners = [corners @ pose[:3, :3].T + pose[:3, 3] for pose, corners in placed]
    return Surface(np.concatenate(corners or [np.zeros((0, 1, 3))]), "y" if kind == "glb" else None)


def _collada(path: Path) -> Surface:
    """trimesh would drop the up axis."""
    import collada

    document, parts, count = collada.Collada(io.BytesIO(path.read_bytes())), [np.zeros((0, 3, 3))], 0
    for geometry in document.scene.objects("geometry"):
        for primitive in geometry.primitives():
            triangles = primitive.triangleset() if hasattr(primitive, "triangleset") else primitive
            if len(triangles) and triangles.vertex_index.shape[1] == 3:
                _require_few(count := count + triangles.vertex_index.size, path)
                parts.append(triangles.vertex[triangles.vertex_index])
    return Surface(np.concatenate(parts), document.assetInfo.upaxis[0].lower(), document.assetInfo.unitmeter)


def _pcd(path: Path) -> Surface:
    from pypcd4 import PointCloud

    header, mark, rows = path.read_bytes().partition(b"DATA ascii")
    rows = b"\n".join(map(bytes.strip, rows.splitlines()))  # pypcd4 takes a space at the end for one more column
    points = PointCloud.from_fileobj(io.BufferedReader(io.BytesIO(header + mark + rows))).numpy(("x", "y", "z"))
    _require_few(len(points), path)
    return Surface(points[:, None])
