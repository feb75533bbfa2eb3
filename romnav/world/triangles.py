"""Shapes as triangles, for what cannot take primitives."""

import numpy as np
import trimesh

from romnav.world.shapes import Kind

SIDES = 16  # of round shapes


def triangles_of(shapes: np.ndarray) -> np.ndarray:
    """[N, 3, 3]"""
    parts = [np.zeros((0, 3, 3))]
    for kind, unit in (
        (Kind.BOX, trimesh.creation.box((2, 2, 2))),
        (Kind.CYLINDER, trimesh.creation.cylinder(1, 2, SIDES)),
    ):
        alike = shapes[shapes["kind"] == kind]
        turned = np.einsum("sij,sj,tcj->stci", alike["rotation"], alike["half"], unit.triangles, optimize=True)
        parts.append((turned + alike["centre"][:, None, None]).reshape(-1, 3, 3))
    for shape in shapes[shapes["kind"] == Kind.CAPSULE]:
        capsule = trimesh.creation.capsule(2 * shape["half"][2], shape["half"][0], (SIDES, SIDES))
        parts.append(capsule.triangles @ shape["rotation"].T + shape["centre"])
    return np.concatenate(parts, dtype=np.float32)
