"""A running Isaac Lab simulation. Its quaternions are xyzw, and a process can hold only one."""

import warnings
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np
import torch
import warp as wp
from isaaclab.scene import InteractiveScene
from isaaclab.sim import SimulationContext
from isaaclab_newton.physics import NewtonManager
from mujoco_warp import OverflowType
from newton import ModelFlags
from scipy.spatial.transform import Rotation

from romnav.core.errors import RomnavError
from romnav.robot import g1
from romnav.robot.isaac.scene import scene_config, simulation_config
from romnav.robot.isaac.slots import KINDS
from romnav.robot.isaac.usd import OUT_OF_REACH
from romnav.robot.model import robot_spec
from romnav.robot.physics import NOMINAL, Build, standing
from romnav.robot.settings import PhysicsSettings
from romnav.world.shapes import SHAPE, Kind, Label

_XYZW, _WXYZ = [1, 2, 3, 0], [3, 0, 1, 2]
_UNUSED = np.array([*OUT_OF_REACH, 0, 0, 0, 1], np.float32)  # the pose of an empty slot
_LOST_CONTACTS = ~int(OverflowType.ITERATIONS | OverflowType.LS_ITERATIONS)
_WORTH_SHRINKING = 4000  # steps of empty worlds, which take a CPU as long as building a smaller simulation does


def simulation_for(robots: int, settings: PhysicsSettings) -> "Simulation":
    current = Simulation.current
    if not current or current.settings != settings or current.worlds < robots or current.wasted > _WORTH_SHRINKING:
        Simulation.current = None
        SimulationContext.clear_instance()
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore", category=FutureWarning):
            Simulation.current = Simulation(robots, settings)  # it would print its timings among a command's JSON
    assert Simulation.current
    return Simulation.current


class Simulation:
    """Each call serves some robots, in the first worlds. In the others, a robot falls through empty space."""

    current: ClassVar["Simulation | None"] = None

    def __init__(self, worlds: int, settings: PhysicsSettings) -> None:
        self.worlds, self.settings, self.wasted = worlds, settings, 0
        wp.config.log_level = wp.LOG_WARNING
        self._device = "cuda:0" if torch.cuda.is_available() else "cpu"
        robot = robot_spec(settings.joints, settings.timestep).compile()
        self._context = SimulationContext(simulation_config(robot, self._device))
        with TemporaryDirectory() as folder:
            self._scene = InteractiveScene(scene_config(robot, worlds, Path(folder)))
            self._context.reset()
        self._robot, self._contacts = self._scene["robot"], self._scene["contacts"]
        sites = [robot.site(name) for name in ("torso", "left_sole", "right_sole")]
        self._site_links = [self._robot.body_names.index(robot.body(site.bodyid[0]).name) for site in sites]
        self._site_offsets = np.array([site.pos for site in sites])
        links = self._contacts.sensor_names
        self._feet = [links.index(f"{side}_ankle_roll_link") for side in g1.SIDES]
        self._may_touch_ground = self._tensor(np.array(["ankle" in link or "knee" in link for link in links]))

        # Isaac Lab has no call that resizes a static shape, so slots are set in Newton's model, and in its solver's.
        self._model, self._solver = NewtonManager.get_model(), NewtonManager._solver
        self._solver.mjw_model.opt.warn_overflow = False  # it would print a line and go on; `advance` stops instead
        self._slot_geoms = np.flatnonzero(self._solver.mj_model.geom_bodyid == 0)
        self._slot_shapes = self._tensor(self._solver.mjc_geom_to_newton_shape.numpy()[:, self._slot_geoms]).long()
        bounds = self._solver.mjw_model.geom_aabb
        self._solver.mjw_model.geom_aabb = wp.array(bounds.numpy().repeat(worlds, 0), bounds.dtype, device=self._device)
        self._pelvis_mass = self._robot.data.body_mass.torch[0, 0].item()
        self._pelvis_centre = self._robot.data.body_com_pos_b.torch[0, 0].cpu().numpy().copy()
        self._builds = np.tile(NOMINAL[:4], (worlds, 1))
        self._idle, self._obstacles = standing(np.zeros((worlds, 3)), np.zeros(worlds)), torch.empty(0)
        self._step = self._recorded_step()

    def rebuild(self, builds: Build) -> None:
        """Each field holds a value for every robot."""
        wanted = np.column_stack(builds[:4])
        if np.array_equal(wanted, self._builds[: len(wanted)]):
            return
        self._builds[: len(wanted)] = wanted
        (friction, payload, gain, imbalance), robot, joints = (
            self._builds.T[..., None],
            self._robot,
            self.settings.joints,
        )
        wp.to_torch(self._model.shape_material_mu)[:] = self._tensor(friction[self._model.shape_world.numpy(), 0])
        robot.set_masses_index(masses=self._tensor(self._pelvis_mass + payload), body_ids=[0])
        robot.set_coms_index(coms=self._tensor(self._pelvis_centre + imbalance * (1, 0, 0))[:, None], body_ids=[0])
        robot.write_joint_stiffness_to_sim_index(stiffness=self._tensor(gain * g1.STIFFNESS[:joints]))
        robot.write_joint_damping_to_sim_index(damping=self._tensor(gain * g1.DAMPING[:joints]))
        self._solver.notify_model_changed(ModelFlags.BODY_INERTIAL_PROPERTIES | ModelFlags.JOINT_DOF_PROPERTIES)
        NewtonManager._model_changes.clear()  # it would do that again for each flag, and not in a recorded step

    def surround(self, shapes: np.ndarray, slots: np.ndarray) -> None:
        """`slots` are those of `fill_slots`."""
        used = np.nonzero(slots >= 0)
        near, poses = shapes[slots[used]], np.tile(_UNUSED, (self.worlds, len(KINDS), 1))
        halves, obstacles = np.ones((self.worlds, len(KINDS), 3), np.float32), np.zeros(poses.shape[:2], bool)
        quats = Rotation.from_matrix(near["rotation"], assume_valid=True).as_quat()
        poses[used], halves[used] = np.hstack([near["centre"], quats]), near["half"]
        obstacles[used] = near["label"] == Label.OBSTACLE
        sizes = np.where(KINDS[:, None] == Kind.BOX, halves, halves[..., [0, 2, 1]])  # or radius and half length
        halves[..., 2] += halves[..., 0] * (KINDS == Kind.CAPSULE)
        wp.to_torch(self._model.shape_transform)[self._slot_shapes] = self._tensor(poses)
        wp.to_torch(self._model.shape_scale)[self._slot_shapes] = self._tensor(sizes)
        self._solver.notify_model_changed(ModelFlags.SHAPE_PROPERTIES)
        # That leaves the broad phase's bounds as they were.
        wp.to_torch(self._solver.mjw_model.geom_aabb)[:, self._slot_geoms, 1] = boxes = self._tensor(halves)
        wp.to_torch(self._solver.mjw_model.geom_rbound)[:, self._slot_geoms] = boxes.norm(dim=-1)
        self._obstacles = self._tensor(obstacles)

    def pose(self, states: np.ndarray) -> np.ndarray:
        """`states` with the torso and soles that follow from their pelvises and joints, and no contact."""
        self._write(states)
        return self._read(len(states))

    def advance(self, states: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The states after following `targets` [robots, substeps, joints]."""
        count, touched = len(states), torch.zeros_like(self._contacts.data.force_matrix_w.torch)
        self._write(states)
        padded = self._tensor(np.resize(targets, (self.worlds, *targets.shape[1:])))
        for substep in range(targets.shape[1]):
            if substep == 0 or not np.array_equal(targets[:, substep], targets[:, substep - 1]):
                self._robot.actuators.target_command.set_position_index(value=padded[:, substep].contiguous())
                self._robot.write_data_to_sim()
            self._step()
            forces = wp.to_torch(self._contacts.contact_view.force_matrix).view_as(touched)  # [worlds, links, slots, 3]
            touched += forces.abs()
        self._scene.update(g1.CONTROL_PERIOD)
        if (self._solver.mjw_data.overflow.numpy() & _LOST_CONTACTS).any():
            raise RomnavError("a robot has more contacts than Isaac Lab was given room for; it may be inside a shape")
        moved, ground = self._read(count), ~self._obstacles[:, None]
        moved["foot_force_w"] = (forces[:, self._feet] * ground[..., None]).sum(2)[:count].cpu()
        moved["collided"] = (touched.any(3) & ~(ground & self._may_touch_ground[:, None])).any((1, 2))[:count].cpu()
        self.wasted += (self.worlds - count) * (self._device == "cpu")
        return moved

    def _recorded_step(self) -> Any:
        """Isaac Lab records its step as a graph on a GPU only. On a CPU that also saves 5 ms of Python a step."""
        self._write(self._idle)
        self.surround(np.zeros(0, SHAPE), np.full((self.worlds, len(KINDS)), -1))
        self._context.step(render=False)
        if self._device != "cpu":
            return partial(self._context.step, render=False)
        with wp.ScopedCapture(self._device) as capture:
            self._context.step(render=False)
        return partial(wp.capture_launch, capture.graph)

    def _write(self, states: np.ndarray) -> None:
        states, joints = np.concatenate([states, self._idle[len(states) :]]), self.settings.joints
        spin_w = Rotation.from_quat(states["quat"], scalar_first=True).apply(states["spin_b"])
        pose, velocity = (states["position_w"], states["quat"][:, _XYZW]), (states["velocity_w"], spin_w)
        angles, speeds = (self._tensor(states[name][:, :joints]) for name in ("joint_angle", "joint_speed"))
        self._robot.write_root_link_pose_to_sim_index(root_pose=self._tensor(np.hstack(pose)))
        self._robot.write_joint_state_to_sim_index(position=angles, velocity=speeds)
        self._robot.write_root_link_velocity_to_sim_index(root_velocity=self._tensor(np.hstack(velocity)))
        self._context.forward()

    def _read(self, count: int) -> np.ndarray:
        data, links, states = self._robot.data, [0, *self._site_links], self._idle[:count].copy()
        poses, twists = (
            part.torch[:count, links].cpu().numpy() for part in (data.body_link_pose_w, data.body_link_vel_w)
        )
        quats, turns = poses[..., 3:][..., _WXYZ], Rotation.from_quat(poses[..., 3:]).as_matrix()
        arms = np.einsum("nsij,sj->nsi", turns[:, 1:], self._site_offsets)
        sites = poses[:, 1:, :3] + arms
        states["position_w"], states["quat"], states["velocity_w"] = poses[:, 0, :3], quats[:, 0], twists[:, 0, :3]
        states["spin_b"] = np.einsum("nij,ni->nj", turns[:, 0], twists[:, 0, 3:])
        states["joint_angle"][:, : self.settings.joints] = data.joint_pos.torch[:count].cpu()
        states["joint_speed"][:, : self.settings.joints] = data.joint_vel.torch[:count].cpu()
        states["torso_position_w"], states["torso_quat"] = sites[:, 0], quats[:, 1]
        states["sole_position_w"], states["sole_quat"] = sites[:, 1:], quats[:, 2:]
        states["sole_velocity_w"] = twists[:, 2:, :3] + np.cross(twists[:, 2:, 3:], arms[:, 1:])
        return states

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        """Numbers become float32."""
        return torch.from_numpy(np.ascontiguousarray(array, np.float32 if array.dtype.kind == "f" else None)).to(
            self._device
        )
