"""G1s whose states live here, and who borrow the process's one Isaac Lab simulation for each step."""

from collections.abc import Sequence

import numpy as np

from romnav.core.finite import require_finite
from romnav.robot.isaac.simulation import simulation_for
from romnav.robot.isaac.slots import fill_slots
from romnav.robot.physics import NOMINAL, Build, Physics
from romnav.robot.settings import PhysicsSettings
from romnav.world.solids import gather_solids


class IsaacPhysics(Physics):
    def __init__(self, scenes: Sequence[np.ndarray], count: int, settings: PhysicsSettings) -> None:
        super().__init__(count, settings)
        self._settings, self._solids = settings, gather_solids(scenes)
        self._scenes, self._builds = np.zeros(count, np.int64), np.tile(NOMINAL, (count, 1))

    def push(self, velocity_w: np.ndarray) -> None:
        self.robots["velocity_w"][:, :2] += velocity_w

    def _place(self, which: np.ndarray, scenes: np.ndarray, states: np.ndarray, builds: Sequence[Build]) -> None:
        if len(which):
            self._scenes[which], self._builds[which] = scenes, builds
            self.robots[which] = simulation_for(len(which), self._settings).pose(states)

    def _advance(self, active: np.ndarray) -> None:
        if len(active):
            robots, simulation = self.robots[active], simulation_for(len(active), self._settings)
            simulation.rebuild(Build(*self._builds[active].T))
            simulation.surround(self._solids.shapes, fill_slots(self._solids, self._scenes[active], robots))
            self.robots[active] = moved = simulation.advance(robots, self._targets[active])
            require_finite({"state": moved["position_w"]}, "physics'")
