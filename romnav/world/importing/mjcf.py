"""Read and write the primitives of an MJCF file. MuJoCo compiles it, so defaults, includes and frames all work."""

from pathlib import Path

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.errors import RomnavError
from romnav.core.files import atomic
from romnav.world.shapes import SHAPE, Kind, Label, bounds

_GEOM = mujoco.mjtGeom
_KINDS = {
    _GEOM.mjGEOM_PLANE: Kind.BOX,
    _GEOM.mjGEOM_BOX: Kind.BOX,
    _GEOM.mjGEOM_CYLINDER: Kind.CYLINDER,
    _GEOM.mjGEOM_CAPSULE: Kind.CAPSULE,
    _GEOM.mjGEOM_SPHERE: Kind.CAPSULE,
}
PLANE_THICKNESS = 0.2  # m
PLANE_MARGIN = 10.0  # m by which a plane of no stated size reaches past everything else


def read_mjcf(path: Path) -> np.ndarray:
    """Every geom that can collide, in the file's initial pose, unlabelled."""
    try:
        model = mujoco.MjModel.from_xml_path(str(path))
    except ValueError as error:
        raise RomnavError(f"cannot read {path} as MJCF: {error}") from None
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    geoms = np.flatnonzero(model.geom_contype | model.geom_conaffinity)
    if not len(geoms):
        raise RomnavError(f"{path} has no geom that can collide")
    types = [_GEOM(number) for number in model.geom_type[geoms]]
    for geom, kind in zip(geoms, types, strict=True):
        if kind not in _KINDS:
            raise RomnavError(
                f"{path}: geom {model.geom(geom).name or geom} has the type {_name(kind)}; "
                f"romnav reads {', '.join(map(_name, _KINDS))}"
            )

    shapes = np.zeros(len(geoms), SHAPE)
    shapes["centre"], shapes["rotation"] = data.geom_xpos[geoms], data.geom_xmat[geoms].reshape(-1, 3, 3)
    shapes["kind"], shapes["label"] = [_KINDS[kind] for kind in types], Label.GROUND
    size = model.geom_size[geoms]
    size[model.geom_type[geoms] == _GEOM.mjGEOM_SPHERE, 1] = 0
    shapes["half"] = np.where(shapes["kind"][:, None] == Kind.BOX, size, size[:, [0, 0, 1]])
    _planes_to_slabs(shapes, model.geom_type[geoms] == _GEOM.mjGEOM_PLANE)
    return shapes


def write_mjcf(path: Path, shapes: np.ndarray) -> None:
    """Labels are not written; `load_scene` finds them again."""
    spec, quats = mujoco.MjSpec(), Rotation.from_matrix(shapes["rotation"]).as_quat(scalar_first=True)
    for shape, quat in zip(shapes, quats, strict=True):
        kind = Kind(shape["kind"])
        size = shape["half"] if kind == Kind.BOX else (shape["half"][0], max(shape["half"][2], 1e-6), 0)
        spec.worldbody.add_geom(type=getattr(_GEOM, f"mjGEOM_{kind.name}"), size=size, pos=shape["centre"], quat=quat)
    with atomic(path) as temporary:
        temporary.write_text(spec.to_xml(), encoding="utf-8")


def _name(kind: mujoco.mjtGeom) -> str:
    return str(kind.name).removeprefix("mjGEOM_").lower()


def _planes_to_slabs(shapes: np.ndarray, is_plane: np.ndarray) -> None:
    """MuJoCo's planes are endless whatever size they are drawn at, so each slab lies under all other shapes."""
    low, high = bounds(shapes[~is_plane])
    for index in np.flatnonzero(is_plane):
        plane = shapes[index]
        axes, drawn = plane["rotation"], plane["half"][:2].copy()
        corners = np.vstack([(np.concatenate([low, high]) - plane["centre"]) @ axes[:, :2], drawn, -drawn])
        margin = np.where(drawn > 0, 0, PLANE_MARGIN)
        first, last = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        plane["centre"] += axes @ (*(first + last) / 2, -PLANE_THICKNESS / 2)
        plane["half"] = *(last - first) / 2, PLANE_THICKNESS / 2
