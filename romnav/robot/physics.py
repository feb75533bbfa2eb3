"""The physics interface: a batch of G1s, each alone in one of several scenes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from romnav.core.finite import require_finite
from romnav.core.frames import yaw_quats
from romnav.robot import g1
from romnav.robot.settings import PhysicsSettings


class Build(NamedTuple):
    """How one robot differs from the nominal G1."""

    friction: float
    payload: float  # kg on the pelvis
    gain: float  # factor on every motor's stiffness and damping
    imbalance: float = 0.0  # m by which the pelvis's centre of mass lies further forward
    latency: float = 0.0  # s before new targets reach the motors, up to one control period


NOMINAL = Build(friction=1.0, payload=0.0, gain=1.0)


def standing(feet_w: np.ndarray, yaw: np.ndarray) -> np.ndarray:
    """States of robots at rest on the floor points `feet_w` [N, 3]."""
    states = np.zeros(len(feet_w), g1.STATE)
    states["position_w"] = np.add(feet_w, (0, 0, g1.PELVIS_HEIGHT))
    states["quat"] = yaw_quats(yaw)
    states["joint_angle"] = g1.REST
    return states


class Physics(ABC):
    """`robots` holds one `g1.STATE` each, and is updated in place. It is read-only to callers."""

    def __init__(self, count: int, settings: PhysicsSettings) -> None:
        self.joints = settings.joints
        self.substeps = round(g1.CONTROL_PERIOD / settings.timestep)
        self.robots = np.zeros(count, g1.STATE)
        self.robots["joint_angle"] = g1.REST
        self._targets = np.tile(g1.REST[: self.joints], (count, self.substeps, 1))
        self._last_targets = np.zeros((count, 1, self.joints))
        self._held = np.zeros((count, self.substeps, 1))  # the share of each substep that the last targets still rule

    def place(
        self, which: np.ndarray, scenes: np.ndarray, states: np.ndarray, builds: Sequence[Build] | None = None
    ) -> None:
        """Put the robots `which` in `scenes`, with the pelvis and joints of `states`."""
        builds = builds or [NOMINAL] * len(which)
        self._last_targets[which, 0] = states["joint_angle"][:, : self.joints]
        late = np.reshape([build.latency for build in builds], (-1, 1)) / g1.CONTROL_PERIOD
        self._held[which, :, 0] = (late * self.substeps - np.arange(self.substeps)).clip(0, 1)
        self._place(which, scenes, states, builds)

    def step(self, targets: np.ndarray, active: np.ndarray | None = None) -> None:
        """Hold targets [N, J] of the first J joints for one control period. Robots not in `active` stay frozen."""
        require_finite({"joint targets": targets}, "physics'")  # MuJoCo would use zeros, and go on
        wanted, driven = targets[:, None], np.s_[..., : targets.shape[1]]
        self._targets[driven] = wanted + self._held * (self._last_targets[driven] - wanted)
        self._last_targets[driven] = wanted
        self._advance(np.arange(len(self.robots)) if active is None else active)

    @abstractmethod
    def push(self, velocity_w: np.ndarray) -> None:
        """Add [N, 2] to the planar velocity of every robot."""

    @abstractmethod
    def _place(self, which: np.ndarray, scenes: np.ndarray, states: np.ndarray, builds: Sequence[Build]) -> None: ...

    @abstractmethod
    def _advance(self, active: np.ndarray) -> None:
        """Follow `_targets` [robots, substeps, joints], and update `robots`."""
