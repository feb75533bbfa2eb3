"""A mesh's flat faces as thin boxes. A face with square corners is kept exactly, and a slanted edge to within 10 cm."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from romnav.core.jit import kernel
from romnav.world.importing.rectangles import cover
from romnav.world.shapes import SHAPE

THICKNESS = 0.04  # m behind the face
SLANT_STEP, WELD = 0.1, 1e-3  # m
LEAST_AREA = 0.02  # m² of a face for each of its boxes. Finer ones are parts of something curved or rough.
MOST_CUTS = 2048  # along each side of a face


def areas_along(triangles: np.ndarray) -> np.ndarray:
    """Each one's normal, with its area as the length."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def flat_faces(triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unlabelled boxes, and the triangles that they leave out."""
    triangles = triangles[np.linalg.norm(areas_along(triangles), axis=1) > 1e-10]
    areas, face = np.linalg.norm(areas_along(triangles), axis=1), _faces(triangles)
    order, ends = np.argsort(face, kind="stable"), np.cumsum(np.bincount(face))
    totals, boxes, kept = np.bincount(face, areas), [np.zeros(0, SHAPE)], np.zeros(len(triangles), bool)
    for number in np.flatnonzero(totals >= LEAST_AREA):
        members = order[ends[number - 1] if number else 0 : ends[number]]
        made = _boxes(triangles[members])
        if made is not None and 0 < len(made) <= totals[number] / LEAST_AREA:
            boxes.append(made)
            kept[members] = True
    return np.concatenate(boxes), triangles[~kept]


def _faces(triangles: np.ndarray) -> np.ndarray:
    """Numbers the groups that meet at corners and face the same way, to half a degree. Open meshes need no more."""
    normals = areas_along(triangles)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    keys = np.concatenate([triangles / WELD, np.repeat(normals[:, None] * 100, 3, axis=1)], axis=2).round()
    hashes = keys.reshape(-1, 6).astype(np.int64) @ np.random.default_rng(0).integers(2**62, size=6)
    corner, count = np.unique(hashes, return_inverse=True)[1], len(triangles)
    links = coo_array((np.ones(len(corner), bool), (np.arange(len(corner)) // 3, count + corner)), (4 * count,) * 2)
    return np.unique(connected_components(links, directed=False)[1][:count], return_inverse=True)[1]


def _boxes(triangles: np.ndarray) -> np.ndarray | None:
    """None if the face is not flat."""
    normal = areas_along(triangles).sum(axis=0)
    normal /= np.linalg.norm(normal)
    depths, outline = triangles @ normal, _outline(triangles)
    if np.ptp(depths) > THICKNESS / 2 or not len(outline):
        return None
    sides = outline[:, 1] - outline[:, 0]
    lengths = np.linalg.norm(sides, axis=1)
    candidates = sides[np.argsort(-lengths)[:16]] / np.sort(-lengths)[:16, None]
    squareness = (np.abs(2 * (candidates @ sides.T / lengths) ** 2 - 1) > 0.9999) @ lengths
    across = np.cross(normal, candidates[squareness.argmax()])
    across /= np.linalg.norm(across)
    axes = np.column_stack([np.cross(across, normal), across, normal])

    edges = outline @ axes[:, :2]
    slanted = edges[(np.abs(edges[:, 1] - edges[:, 0]) > 2 * WELD).all(axis=1)]
    cuts = [_cuts(edges[..., axis], slanted[..., axis]) for axis in range(2)]
    found = cover(_inside(triangles @ axes[:, :2], *((each[1:] + each[:-1]) / 2 for each in cuts)))
    low, high = (np.column_stack([cuts[0][found[:, at]], cuts[1][found[:, at + 1]]]) for at in (0, 2))
    boxes = np.zeros(len(found), SHAPE)
    boxes["centre"] = (low + high) / 2 @ axes[:, :2].T + normal * (depths.mean() - THICKNESS / 2)
    boxes["half"], boxes["rotation"] = THICKNESS / 2, axes
    boxes["half"][:, :2] = (high - low) / 2 + WELD / 2  # so that rounding leaves no crack
    return boxes


def _outline(triangles: np.ndarray) -> np.ndarray:
    """The edges [E, 2, 3] that only one triangle has. Repeated triangles count once."""
    points, corners = np.unique(
        (triangles / WELD).round().reshape(-1, 3), axis=0, return_index=True, return_inverse=True
    )[1:]
    corners = np.unique(np.sort(corners.reshape(-1, 3)), axis=0)
    edges, counts = np.unique(corners[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2), axis=0, return_counts=True)
    return triangles.reshape(-1, 3)[points[edges[(counts == 1) & (edges[:, 0] != edges[:, 1])]]]


def _cuts(ends: np.ndarray, slanted: np.ndarray) -> np.ndarray:
    """Along one axis: at every corner, and in steps along slanted edges."""
    regular = np.arange(ends.min(), ends.max(), SLANT_STEP)
    crossing = np.searchsorted(np.sort(slanted.min(axis=1)), regular) > np.searchsorted(
        np.sort(slanted.max(axis=1)), regular
    )
    cuts = np.sort(np.concatenate([ends.ravel(), regular[crossing]]))
    closest = max(2 * WELD, np.ptp(cuts) / MOST_CUTS) if len(cuts) > MOST_CUTS else 2 * WELD
    return cuts[np.unique(((cuts - cuts[0]) / closest).round(), return_index=True)[1]]


@kernel
def _inside(triangles: np.ndarray, us: np.ndarray, vs: np.ndarray) -> np.ndarray:
    """Which points of a grid lie in any of the triangles [N, 3, 2], which run anticlockwise."""
    inside = np.zeros((len(us), len(vs)), np.bool_)
    for corners in triangles:
        first, last = np.searchsorted(vs, corners[:, 1].min()), np.searchsorted(vs, corners[:, 1].max(), "right")
        for row in range(np.searchsorted(us, corners[:, 0].min()), np.searchsorted(us, corners[:, 0].max(), "right")):
            for column in range(first, last):
                within = True
                for side in range(3):
                    u, v = corners[side, 0], corners[side, 1]
                    along, up = corners[(side + 1) % 3, 0] - u, corners[(side + 1) % 3, 1] - v
                    within &= along * (vs[column] - v) - up * (us[row] - u) >= -1e-7
                inside[row, column] |= within
    return inside
