"""The G1 as a body for navigation among hazards: on the plain walker, or on a student with onboard sensors only."""

import numpy as np

from romnav.core.jit import kernel
from romnav.locomotion.walker import Walker
from romnav.navigation.body import record_motion
from romnav.navigation.humanoid import Humanoid
from romnav.pose.localiser import Localiser
from romnav.pose.sources import Sources
from romnav.robot import g1
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.student import Student
from romnav.semantic.truth import FURNISHED, touched_items
from romnav.world.atlas import Atlas
from romnav.world.hazards import gather_litter
from romnav.world.strewing import items_of


class Explorer(Humanoid):
    """For one episode each. Without `sources`, it is told its true pose, as the paper's robot is in simulation."""

    def __init__(
        self,
        atlas: Atlas,
        count: int,
        rng: np.random.Generator,
        walker: Walker | Student,
        physics: PhysicsSettings,
        sources: Sources | None = None,
    ) -> None:
        shapes, items = [scene.shapes for scene in atlas.scenes], list(map(items_of, atlas.scenes))
        legs = None if isinstance(walker, Walker) else walker.legs(shapes, count, physics, rng, items)
        super().__init__(atlas, count, rng, walker, physics, legs=legs)
        self.touched, self._litter = np.zeros(count, bool), gather_litter(items)
        self._sources = sources
        self._localiser: Localiser | None = None
        self.sensed = self.poses.copy() if sources else self.poses

    def place(self, which: np.ndarray, episodes: np.ndarray) -> np.ndarray:
        unplaced = super().place(which, episodes)
        self.sensed[which] = self.poses[which]
        self._localiser = Localiser(self.legs, self._sources, self._rng) if self._sources else None
        return unplaced

    def move(self, commands: np.ndarray, active: np.ndarray) -> None:
        super().move(commands, active)
        if self._localiser:
            _sense(self.sensed, self.poses, active, self._localiser.estimates())

    def _tick(self, commands: np.ndarray, active: np.ndarray) -> np.ndarray:
        """A contact with a hazard is a touch, and no collision."""
        collided, legs = super()._tick(commands, active), self.legs
        touching = touched_items(legs.robots, legs.scene, legs.solids, self._litter, FURNISHED) >= 0
        self.touched |= touching
        if self._localiser:
            self._localiser.update(active)
        return collided & ~touching


@kernel
def _sense(sensed: np.ndarray, poses: np.ndarray, active: np.ndarray, estimates: np.ndarray) -> None:
    for i in active:
        x, y, z, heading = estimates[i]
        record_motion(sensed[i], (x, y, z - g1.PELVIS_HEIGHT), heading)
        sensed[i].torso_quat[:] = poses[i].torso_quat  # only its tilt is read, which the IMU knows
