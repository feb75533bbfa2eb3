"""The G1's MuJoCo model as USD, so that both engines simulate one robot and nothing is downloaded."""

from itertools import combinations
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdPhysics

from romnav.world.shapes import Kind

OUT_OF_REACH = np.array([0, 0, -1e4])  # where an empty slot lies


def write_robot(path: Path, model: mujoco.MjModel) -> None:
    stage, data = _new_stage(path), mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    UsdPhysics.ArticulationRootAPI.Apply(stage.GetDefaultPrim())
    links = {body: f"/Root/{model.body(body).name}" for body in model.jnt_bodyid}
    for body, name in links.items():
        link = _placed(UsdGeom.Xform.Define(stage, name), data.xpos[body], data.xquat[body])
        UsdPhysics.RigidBodyAPI.Apply(link)
        mass = UsdPhysics.MassAPI.Apply(link)
        mass.CreateMassAttr(model.body_mass[body])
        mass.CreateCenterOfMassAttr(Gf.Vec3f(*model.body_ipos[body]))
        mass.CreateDiagonalInertiaAttr(Gf.Vec3f(*model.body_inertia[body]))
        mass.CreatePrincipalAxesAttr(Gf.Quatf(*model.body_iquat[body]))
    for joint in map(model.joint, range(1, model.njnt)):  # the first is the free one
        body, hinge = joint.bodyid[0], UsdPhysics.RevoluteJoint.Define(stage, f"/Root/{joint.name}")
        hinge.CreateBody0Rel().SetTargets([links[model.body_parentid[body]]])
        hinge.CreateBody1Rel().SetTargets([links[body]])
        hinge.CreateLocalPos0Attr(Gf.Vec3f(*model.body_pos[body]))
        hinge.CreateLocalRot0Attr(Gf.Quatf(*model.body_quat[body]))
        hinge.CreateAxisAttr("XYZ"[joint.axis.argmax()])
        hinge.CreateLowerLimitAttr(np.degrees(joint.range[0]))
        hinge.CreateUpperLimitAttr(np.degrees(joint.range[1]))
        hinge.GetPrim().CreateAttribute("mjc:solreflimit", Sdf.ValueTypeNames.DoubleArray).Set(joint.solref.tolist())
        UsdPhysics.DriveAPI.Apply(hinge.GetPrim(), "angular").CreateStiffnessAttr(1.0)  # any gain makes it a servo
    colliders = []
    for geom in map(model.geom, range(model.ngeom)):
        capsule = UsdGeom.Capsule.Define(stage, f"{links[geom.bodyid[0]]}/capsule_{geom.id}")
        capsule.CreateRadiusAttr(geom.size[0])
        capsule.CreateHeightAttr(2 * geom.size[1])
        colliders.append(_placed(capsule, geom.pos, geom.quat))
        UsdPhysics.CollisionAPI.Apply(colliders[-1])
    meets = model.geom_contype[:, None] & model.geom_conaffinity
    for one, other in combinations(range(model.ngeom), 2):
        if not meets[one, other] | meets[other, one]:
            pairs = UsdPhysics.FilteredPairsAPI.Apply(colliders[one]).CreateFilteredPairsRel()
            pairs.AddTarget(colliders[other].GetPath())
    stage.Save()


def write_slots(path: Path, kinds: np.ndarray) -> None:
    """A static collider of each of `kinds`, named by its index."""
    stage = _new_stage(path)
    schemas = {Kind.BOX: UsdGeom.Cube, Kind.CYLINDER: UsdGeom.Cylinder, Kind.CAPSULE: UsdGeom.Capsule}
    for index, kind in enumerate(kinds):
        slot = schemas[kind].Define(stage, f"/Root/slot_{index}")
        UsdPhysics.CollisionAPI.Apply(_placed(slot, OUT_OF_REACH, np.array([1.0, 0, 0, 0])))
    stage.Save()


def _new_stage(path: Path) -> Any:
    stage = Usd.Stage.CreateNew(str(path))
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, 1.0)
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, "/Root").GetPrim())
    return stage


def _placed(thing: Any, position: np.ndarray, quat: np.ndarray) -> Any:
    thing.AddTranslateOp().Set(Gf.Vec3d(*position))
    thing.AddOrientOp().Set(Gf.Quatf(*quat))
    return thing.GetPrim()
