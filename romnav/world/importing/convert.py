"""From a mesh or a point cloud to shapes, once its scale and up axis are plausible."""

from pathlib import Path

import numpy as np

from romnav.core.errors import RomnavError
from romnav.world.importing.columns import CELL, boxes_around
from romnav.world.importing.facets import areas_along, flat_faces
from romnav.world.importing.surfaces import METRES, MOST_CORNERS, Surface

LARGEST_PLAN, TALLEST, SMALLEST = 300.0**2, 200.0, 2.0  # m², m, and m along the longer side of the plan
FARTHEST = 2000.0  # m from the origin; float32 resolves a quarter of a millimetre there
SAMPLES = 12 / CELL**2  # for each m² of a mesh that is not flat


def require_plausible_size(points: np.ndarray, path: Path, hint: str) -> None:
    width, depth, height = np.ptp(points, axis=0)
    size = f"{path} covers {width:.3g} × {depth:.3g} m, and is {height:.3g} m high"
    if width * depth > LARGEST_PLAN or height > TALLEST:
        raise RomnavError(f"{size}; the limit is {LARGEST_PLAN:,.0f} m², {TALLEST:g} m high; {hint}")
    if not np.abs(points).max() <= FARTHEST:
        raise RomnavError(f"{path} has a part that is not within {FARTHEST:g} m of the origin; {hint}")
    if max(width, depth) < SMALLEST:
        raise RomnavError(f"{size}, which is too small to walk in; {hint}")


def shapes_of(surface: Surface, path: Path) -> np.ndarray:
    hint = f"a unit was taken as {surface.metres:g} m, and `units` may be {', '.join(METRES)}"
    require_plausible_size(surface.corners.reshape(-1, 3), path, hint)
    if not surface.up and _lies_on_its_side(surface):
        raise RomnavError(
            f"{path} does not name its up axis, and y looks likely; set `up` to y, or to z if it is right"
        )
    if not surface.is_mesh():
        return boxes_around(surface.corners[:, 0])
    boxes, rough = flat_faces(surface.corners)
    return np.concatenate([boxes, boxes_around(_points_on(rough))]) if len(rough) else boxes


def _lies_on_its_side(surface: Surface) -> bool:
    """Floors are most of a building's area, and a scan is seldom much taller than it is deep."""
    if surface.is_mesh():
        x, y, z = np.abs(areas_along(surface.corners)).sum(axis=0)
        return bool(y > 1.5 * max(x, z))
    _, y, z = np.ptp(surface.corners[:, 0], axis=0)
    return bool(z > 1.5 * y)


def _points_on(triangles: np.ndarray) -> np.ndarray:
    rng, areas = np.random.default_rng(0), np.linalg.norm(areas_along(triangles), axis=1)
    lengths = np.ptp(triangles, axis=1).max(axis=1)  # a thin rail has little area
    expected = np.cumsum(np.maximum(areas * SAMPLES, lengths / CELL))
    count = int(min(expected[-1], MOST_CORNERS)) + 1
    chosen = np.searchsorted(expected, (np.arange(count) + 0.5) * expected[-1] / count)
    return np.einsum("nc,ncx->nx", rng.dirichlet(np.ones(3), count), triangles[chosen])
