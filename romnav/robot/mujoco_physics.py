"""The physics interface on MuJoCo, on every core."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import mujoco
import numpy as np
from mujoco.rollout import Rollout

from romnav.core.finite import require_finite
from romnav.core.jit import threads
from romnav.robot import g1
from romnav.robot.model import compile_scene, robot_spec
from romnav.robot.physics import NOMINAL, Build, Physics
from romnav.robot.settings import PhysicsSettings
from romnav.world.shapes import Label, block

_SIZE_STEP = 80  # shapes
_FIELDS: Any = g1.STATE.fields
_SENSED = slice(_FIELDS["torso_position_w"][1] // 8, _FIELDS["collided"][1] // 8)  # in float64s


class MujocoPhysics(Physics):
    def __init__(self, scenes: Sequence[np.ndarray], count: int, settings: PhysicsSettings) -> None:
        super().__init__(count, settings)
        self._numbers = self.robots.view(np.float64).reshape(count, -1)
        spec = robot_spec(settings.joints, settings.timestep)
        # MuJoCo batches only models of one size, and each shape costs time. So scenes of like size form a batch.
        _, self._batch_of_scene = np.unique([len(shapes) // _SIZE_STEP for shapes in scenes], return_inverse=True)
        self._nominal: dict[int, mujoco.MjModel] = {}
        self._workspaces = []  # for each batch, one for each thread
        for batch in range(self._batch_of_scene.max() + 1):
            members = np.flatnonzero(self._batch_of_scene == batch).tolist()
            for scene, shapes in zip(members, _padded([scenes[member] for member in members]), strict=True):
                self._nominal[scene] = model = compile_scene(spec, shapes)
            self._workspaces.append([mujoco.MjData(model) for _ in range(threads())])
        self.models, self._batch = [self._nominal[0]] * count, np.full(count, self._batch_of_scene[0])
        self._rollout = Rollout(nthread=threads() if threads() > 1 else 0)
        self.state = np.zeros((count, 1 + model.nq + model.nv))  # MuJoCo's: time, qpos, qvel
        self._qpos, self._qvel = self.state[:, 1 : 1 + model.nq], self.state[:, 1 + model.nq :]
        self._readings = np.zeros((count, self.substeps, model.nsensordata))

    def push(self, velocity_w: np.ndarray) -> None:
        self._qvel[:, :2] += velocity_w

    def _place(self, which: np.ndarray, scenes: np.ndarray, states: np.ndarray, builds: Sequence[Build]) -> None:
        angles, speeds = states["joint_angle"][:, : self.joints], states["joint_speed"][:, : self.joints]
        self._qpos[which] = np.hstack([states["position_w"], states["quat"], angles])
        self._qvel[which] = np.hstack([states["velocity_w"], states["spin_b"], speeds])
        self._batch[which] = self._batch_of_scene[scenes]
        for index, robot in enumerate(which):
            model, data = self._nominal[scenes[index]], self._workspaces[self._batch[robot]][0]
            self.models[robot] = model = model if builds[index] == NOMINAL else _rebuilt(model, builds[index])
            data.qpos, data.qvel, data.ctrl = self._qpos[robot], self._qvel[robot], angles[index]
            data.qacc_warmstart = 0
            mujoco.mj_forward(model, data)
            self._readings[robot] = data.sensordata
        self._report()

    def _advance(self, active: np.ndarray) -> None:
        for chosen, arguments in self.batches(active):
            path, readings = self._rollout.rollout(**arguments, skip_checks=True)
            require_finite({"state": path[:, -1]}, "physics'")
            self.state[chosen], self._readings[chosen] = path[:, -1], readings
        self._report()

    def batches(self, active: np.ndarray) -> Iterator[tuple[np.ndarray, dict[str, Any]]]:
        """Robots that can step together, and the arguments of `mujoco.rollout` that step them."""
        for batch in np.unique(self._batch[active]):
            chosen = active[self._batch[active] == batch]
            arguments = {
                "model": [self.models[robot] for robot in chosen.tolist()],
                "data": self._workspaces[batch],
                "initial_state": self.state[chosen],
                "control": self._targets[chosen],
                "nstep": self.substeps,
                "state": np.empty((len(chosen), self.substeps, self.state.shape[1])),
                "sensordata": self._readings[chosen],
            }
            yield chosen, arguments

    def _report(self) -> None:
        robots = self.robots
        self._numbers[:, :7], self._numbers[:, 7:13] = self._qpos[:, :7], self._qvel[:, :6]
        robots["joint_angle"][:, : self.joints] = self._qpos[:, 7:]
        robots["joint_speed"][:, : self.joints] = self._qvel[:, 6:]
        self._numbers[:, _SENSED] = self._readings[:, -1, :-4]
        obstacles, ground, left_leg, right_leg = self._readings[:, :, -4:].sum(axis=1).T
        robots["collided"] = obstacles + ground > left_leg + right_leg


def _padded(scenes: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Add shapes far below each scene, until all have as many obstacles and as many other shapes."""
    obstacles = np.array([np.sum(shapes["label"] == Label.OBSTACLE) for shapes in scenes])
    others = np.array([len(shapes) for shapes in scenes]) - obstacles
    padded = []
    for index, shapes in enumerate(scenes):
        corner = shapes["centre"].min(axis=0) - (0, 0, 1000)
        fillers = [
            block(label, corner, corner + 1).repeat(counts.max() + 1 - counts[index])
            for label, counts in ((Label.OBSTACLE, obstacles), (Label.GROUND, others))
        ]
        padded.append(np.concatenate([shapes, *fillers]))
    return padded


def _rebuilt(nominal: mujoco.MjModel, build: Build) -> mujoco.MjModel:
    model = copy.copy(nominal)
    model.geom_friction[:, 0] = build.friction
    pelvis = model.body("pelvis").id
    model.body_mass[pelvis] += build.payload
    model.body_subtreemass[[0, pelvis]] += build.payload
    model.body_ipos[pelvis, 0] += build.imbalance
    model.actuator_gainprm *= build.gain
    model.actuator_biasprm *= build.gain
    return model
