"""The G1 in a scene, as a MuJoCo model built from Unitree's URDF."""

from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from romnav.robot import g1
from romnav.world.shapes import Kind, Label

_GEOM_TYPES = {
    Kind.BOX: mujoco.mjtGeom.mjGEOM_BOX,
    Kind.CYLINDER: mujoco.mjtGeom.mjGEOM_CYLINDER,
    Kind.CAPSULE: mujoco.mjtGeom.mjGEOM_CAPSULE,
}
_WORLD_BIT, _LEFT_LEG_BIT = 1, 2
CONTACT_TIME = 0.01  # s. With MuJoCo's 0.02, a toe sinks by its own radius and wedges between two boxes.
_FOOT_RADIUS = 0.018
_FOOT_AXIS = _FOOT_RADIUS - g1.SOLE_DEPTH

# Capsules around the links' meshes: link, both ends in its frame, radius. `{}` is a side; y flips on the right.
_CAPSULES = [
    ("pelvis", (0, -0.06, -0.08, 0, 0.06, -0.08), 0.085),
    ("torso_link", (0.005, 0, 0.1, 0.005, 0, 0.21), 0.11),
    ("torso_link", (0.01, 0, 0.36, 0.01, 0, 0.41), 0.07),
    ("{}_shoulder_yaw_link", (0, 0, 0.1, 0, 0, -0.07), 0.04),
    ("{}_elbow_link", (0, 0, -0.01, 0.3, 0, -0.01), 0.035),
    ("{}_hip_yaw_link", (-0.02, 0, 0.1, -0.07, 0, -0.15), 0.055),
    ("{}_knee_link", (0.005, 0, -0.02, 0.005, 0, -0.22), 0.042),
    ("{}_ankle_roll_link", (-0.04, 0.022, _FOOT_AXIS, 0.125, 0.022, _FOOT_AXIS), _FOOT_RADIUS),
    ("{}_ankle_roll_link", (-0.04, -0.022, _FOOT_AXIS, 0.125, -0.022, _FOOT_AXIS), _FOOT_RADIUS),
]


def description() -> Path:
    """The folder of Unitree's URDF and meshes."""
    folder = "cmeel.prefix/share/example-robot-data/robots/g1_description"
    return Path(str(distribution("example-robot-data").locate_file(folder)))


def read_urdf() -> ElementTree.Element:
    return ElementTree.parse(description() / "urdf/g1_29dof_rev_1_0.urdf").getroot()


def robot_spec(joints: int, timestep: float) -> mujoco.MjSpec:
    """The robot alone. With 12 joints, the upper body is one rigid piece in its rest pose."""
    urdf = read_urdf()
    for link in urdf.iter("link"):
        for geometry in link.findall("visual") + link.findall("collision"):
            link.remove(geometry)
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(urdf, encoding="unicode"))
    spec.option.timestep = timestep
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.iterations, spec.option.ls_iterations = 20, 20  # most steps need 3; cut short, a slipping foot kicks
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ISLAND  # one robot is one island
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_AUTORESET  # it would hide a NaN
    spec.memory = 2**21
    spec.body("pelvis").add_freejoint()
    _add_motors(spec, joints)
    _add_colliders(spec)
    _add_sites(spec)
    # Fuse rigid links now: MuJoCo stops fusing once a sensor names a static body.
    spec.compiler.fusestatic = True
    spec = mujoco.MjSpec.from_string(spec.to_xml())
    spec.compiler.fusestatic = False
    _add_sensors(spec)
    return spec


def compile_scene(robot: mujoco.MjSpec, shapes: np.ndarray) -> mujoco.MjModel:
    spec = robot.copy()
    ground, obstacles = spec.worldbody.bodies[-2:]
    quats = Rotation.from_matrix(shapes["rotation"]).as_quat(scalar_first=True)
    for shape, quat, is_obstacle in zip(shapes, quats, shapes["label"] == Label.OBSTACLE, strict=True):
        body, kind = obstacles if is_obstacle else ground, int(shape["kind"])
        size = shape["half"] if kind == Kind.BOX else (shape["half"][0], shape["half"][2], 0)
        body.add_geom(
            type=_GEOM_TYPES[Kind(kind)],
            size=size,
            pos=shape["centre"],
            quat=quat,
            density=0,
            contype=_WORLD_BIT,
            conaffinity=0,
        )
    return spec.compile()


def _add_motors(spec: mujoco.MjSpec, joints: int) -> None:
    for index, name in enumerate(g1.JOINTS):
        joint = spec.joint(f"{name}_joint")
        if index < joints:
            joint.armature = g1.ARMATURE[index]
            motor = spec.add_actuator(target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
            motor.set_to_position(kp=g1.STIFFNESS[index], kv=g1.DAMPING[index])
        else:
            rest = Rotation.from_rotvec(joint.axis * g1.REST[index])
            mount = Rotation.from_quat(joint.parent.quat, scalar_first=True)
            joint.parent.quat = (mount * rest).as_quat(scalar_first=True)
            spec.delete(joint)


def _add_colliders(spec: mujoco.MjSpec) -> None:
    """Every part meets the world, and the lower legs meet each other."""
    for link, ends, radius in _CAPSULES:
        lower_leg = "knee" in link or "ankle" in link
        for side in g1.SIDES if "{}" in link else g1.SIDES[:1]:
            spec.body(link.format(side)).add_geom(
                type=mujoco.mjtGeom.mjGEOM_CAPSULE,
                fromto=np.multiply(ends, (1, 1 if side == "left" else -1, 1) * 2),
                size=(radius, 0, 0),
                density=0,
                contype=_LEFT_LEG_BIT * (lower_leg and side == "left"),
                conaffinity=_WORLD_BIT | _LEFT_LEG_BIT * (lower_leg and side == "right"),
                solref=(CONTACT_TIME, 1),
                priority=1,  # a contact takes the robot's friction, so that it can vary by robot
            )


def _add_sites(spec: mujoco.MjSpec) -> None:
    spec.body("torso_link").add_site(name="torso")
    for side in g1.SIDES:
        spec.body(f"{side}_ankle_roll_link").add_site(name=f"{side}_sole", pos=(0, 0, -g1.SOLE_DEPTH))


def _add_sensors(spec: mujoco.MjSpec) -> None:
    """In the order of `g1.STATE`, from the torso on; then four counts of contacts."""
    sensor, thing = mujoco.mjtSensor, mujoco.mjtObj
    soles = [f"{side}_sole" for side in g1.SIDES]
    for kind, sites in [
        (sensor.mjSENS_FRAMEPOS, ["torso"]),
        (sensor.mjSENS_FRAMEQUAT, ["torso"]),
        (sensor.mjSENS_FRAMEPOS, soles),
        (sensor.mjSENS_FRAMEQUAT, soles),
        (sensor.mjSENS_FRAMELINVEL, soles),
    ]:
        for site in sites:
            spec.add_sensor(type=kind, objtype=thing.mjOBJ_SITE, objname=site)

    spec.worldbody.add_body(name="ground")
    spec.worldbody.add_body(name="obstacles")
    count, net_force = (1, 0, 1), (2, 3, 1)  # the contact sensor's data bits, reduction and slots
    for world, subtree, reading in [
        *(("ground", f"{side}_ankle_roll_link", net_force) for side in g1.SIDES),
        ("obstacles", "pelvis", count),
        ("ground", "pelvis", count),
        *(("ground", f"{side}_knee_link", count) for side in g1.SIDES),
    ]:
        spec.add_sensor(
            type=sensor.mjSENS_CONTACT,
            objtype=thing.mjOBJ_BODY,
            objname=world,
            reftype=thing.mjOBJ_XBODY,
            refname=subtree,
            intprm=reading,
        )
