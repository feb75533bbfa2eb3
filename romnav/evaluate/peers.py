"""Other libraries' answers to our hot paths, for timing and for checking."""

from importlib import import_module
from types import ModuleType

import numpy as np
from scipy.sparse import csr_array, diags_array, kronsum

from romnav.core.errors import RomnavError
from romnav.world.shapes import Kind


def extra(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise RomnavError(f'{error.name} is missing; install the extra: pip install ".[bench]"') from None


def poisson_matrix(free: np.ndarray) -> csr_array:
    """−Δ on the free cells of a square grid, with zeros on all others."""
    line = diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=free.shape)
    return csr_array(kronsum(line, line))[free.ravel()][:, free.ravel()]


def link_matrix(nodes: np.ndarray) -> csr_array:
    """The walkable graph, as SciPy's Dijkstra takes it."""
    start, way = np.nonzero(nodes["links"] >= 0)
    end, position = nodes["links"][start, way], nodes["position"].astype(float)
    return csr_array(
        (np.linalg.norm(position[start] - position[end], axis=1), (start.astype(np.int32), end)),
        shape=(len(nodes),) * 2,
    )


class Embree:
    """Embree on the shapes as one triangle mesh. Boxes are exact; round shapes have 16 sides."""

    def __init__(self, shapes: np.ndarray) -> None:
        trimesh, rtcore_scene, mesh_construction = map(
            extra, ("trimesh", "embreex.rtcore_scene", "embreex.mesh_construction")
        )
        parts = []
        for shape in shapes:
            pose, (radius, _, half_length) = np.eye(4), shape["half"]
            pose[:3, :3], pose[:3, 3] = shape["rotation"], shape["centre"]
            if shape["kind"] == Kind.BOX:
                parts.append(trimesh.creation.box(2 * shape["half"], pose))
            elif shape["kind"] == Kind.CYLINDER:
                parts.append(trimesh.creation.cylinder(radius, 2 * half_length, sections=16, transform=pose))
            else:
                parts.append(trimesh.creation.capsule(2 * half_length, radius, (16, 16), pose))
        self._scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(
            self._scene, np.concatenate([part.triangles for part in parts], dtype=np.float32)
        )

    def ranges(self, origins: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """Both are float32 [rays, 3]. A miss gives a huge range."""
        return self._scene.run(origins, directions, query="DISTANCE")
