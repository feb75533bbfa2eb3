"""Other libraries' answers to our hot paths, for timing and for checking."""

import numpy as np
from scipy.sparse import csr_array, diags_array, kronsum

from romnav.core.extras import extra
from romnav.world.triangles import triangles_of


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
    """Embree on the shapes as one triangle mesh."""

    def __init__(self, shapes: np.ndarray) -> None:
        rtcore_scene, construction = (
            extra(f"embreex.{name}", "bench") for name in ("rtcore_scene", "mesh_construction")
        )
        self._scene = rtcore_scene.EmbreeScene()
        construction.TriangleMesh(self._scene, triangles_of(shapes))

    def ranges(self, origins: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """Both are float32 [rays, 3]. A miss gives a huge range."""
        return self._scene.run(origins, directions, query="DISTANCE")
