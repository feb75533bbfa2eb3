"""The configuration of Isaac Lab's scene: in each world a G1, slots for shapes, and a contact sensor."""

from pathlib import Path

import mujoco
from isaaclab.actuators import ImplicitActuatorCfg
from isaaclab.assets import ArticulationCfg, AssetBaseCfg
from isaaclab.scene import InteractiveSceneCfg
from isaaclab.sensors import ContactSensorCfg
from isaaclab.sim import SimulationCfg, UsdFileCfg
from isaaclab_newton.physics import MJWarpSolverCfg, NewtonCfg, NewtonShapeCfg

from romnav.robot import g1
from romnav.robot.isaac.slots import KINDS
from romnav.robot.isaac.usd import write_robot, write_slots
from romnav.robot.model import CONTACT_TIME

CONTACTS = 96  # in a world, as is the next. A robot that lies on stairs has about 30.
CONSTRAINTS = 4 * 64 + len(g1.JOINTS)  # four for a contact, and one for a joint at its limit


def simulation_config(model: mujoco.MjModel, device: str) -> SimulationCfg:
    solver = MJWarpSolverCfg(
        integrator="implicitfast",
        iterations=model.opt.iterations,
        ls_iterations=model.opt.ls_iterations,
        nconmax=CONTACTS,
        njmax=CONSTRAINTS,
        disable_sensors=True,
    )
    contact = NewtonShapeCfg(ke=CONTACT_TIME**-2, kd=2 / CONTACT_TIME, gap=0.0)  # critically damped
    physics = NewtonCfg(solver_cfg=solver, default_shape_cfg=contact)
    return SimulationCfg(device=device, dt=model.opt.timestep, physics=physics, save_logs_to_file=False)


def scene_config(model: mujoco.MjModel, worlds: int, folder: Path) -> InteractiveSceneCfg:
    """It refers to files that it writes in `folder`."""
    write_robot(folder / "g1.usda", model)
    write_slots(folder / "slots.usda", KINDS)
    names = [model.joint(joint).name for joint in range(1, model.njnt)]
    motors = {
        "stiffness": g1.STIFFNESS,
        "damping": g1.DAMPING,
        "armature": g1.ARMATURE,
        "joint_effort_limit": model.jnt_actfrcrange[1:, 1],
    }
    by_name = {setting: dict(zip(names, values.tolist(), strict=False)) for setting, values in motors.items()}
    scene = InteractiveSceneCfg(num_envs=worlds, env_spacing=0.0)  # worlds do not meet, so all use the scene's frame
    scene.robot = ArticulationCfg(
        prim_path="{ENV_REGEX_NS}/Robot",
        spawn=UsdFileCfg(usd_path=str(folder / "g1.usda")),
        joint_ordering=names,
        actuators={"motors": ImplicitActuatorCfg(joint_names_expr=names, **by_name)},
    )
    scene.slots = AssetBaseCfg(prim_path="{ENV_REGEX_NS}/Slots", spawn=UsdFileCfg(usd_path=str(folder / "slots.usda")))
    solid_links = "|".join(model.body(body).name for body in set(model.geom_bodyid))
    scene.contacts = ContactSensorCfg(
        prim_path=f"{{ENV_REGEX_NS}}/Robot/({solid_links})", filter_shape_prim_expr=["{ENV_REGEX_NS}/Slots/.*"]
    )
    return scene
