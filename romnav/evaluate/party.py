"""A batch of G1s among hazards, one in each scene: perturbed, pushed, and watched for what they meet."""

from collections.abc import Sequence

import numpy as np

from romnav.core.frames import yaw_of
from romnav.core.jit import kernel
from romnav.evaluate.outcomes import STEP
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.perturbations import Shoves, perturbed_build
from romnav.semantic.policy import Stepper
from romnav.semantic.truth import FURNISHED
from romnav.world.scene import LEVEL
from romnav.world.solids import heights_below
from romnav.world.strewing import StrewnScene

TRAIL_TICKS = 10  # control periods between the points of a trail


class Party:
    def __init__(
        self,
        policy: Stepper,
        scenes: Sequence[StrewnScene],
        starts: np.ndarray,
        perturbation: float,
        physics: PhysicsSettings,
        rngs: tuple[np.random.Generator, np.random.Generator],
    ) -> None:
        """`starts` [N, 4] are floor points and headings. The first of `rngs` draws alike for every policy."""
        count, (rng, sensor_rng), self._policy = len(scenes), rngs, policy
        shapes, items = [scene.shapes for scene in scenes], [scene.items for scene in scenes]
        self.legs = legs = policy.legs(shapes, count, physics, sensor_rng, items)
        everyone, self._scales, feet = np.arange(count), np.full(count, perturbation), starts[:, :3].copy()
        # A file's heights are those of a coarse mesh, so each robot starts on the floor that is there.
        feet[:, 2] = [heights_below(legs.solids, feet[i, None] + (0, 0, LEVEL), i)[0] for i in everyone]
        builds = [perturbed_build(perturbation, rng) for _ in scenes]
        legs.perturb(everyone, self._scales)
        legs.place(everyone, everyone, standing(feet, starts[:, 3]), builds=builds)
        self.intruded, self.collided, self.fallen = np.zeros((3, count), bool)
        self.ticks, self._shoves, self._trail = np.zeros(count, int), Shoves(count, rng), [self._step()]

    def poses(self) -> np.ndarray:
        """[N, 3]: x, y and heading."""
        return _planar(self.legs.robots)

    def walk(self, commands: np.ndarray, active: np.ndarray) -> None:
        """One control period. A contact with a hazard is an intrusion, and no collision."""
        legs = self.legs
        legs.physics.push(self._shoves.next(self._scales))
        legs.walk(self._policy, commands, active)
        touching, self.fallen = legs.touched(FURNISHED) >= 0, legs.fallen()
        self.intruded |= touching
        self.collided |= legs.robots["collided"] & ~touching
        self.ticks[active] += 1
        if self.ticks.max() % TRAIL_TICKS == 0:
            self._trail.append(self._step())

    def trails(self) -> list[np.ndarray]:
        """STEP records, to where each robot is now."""
        steps = np.array([*self._trail, self._step()])
        return [steps[: -(-ticks // TRAIL_TICKS) + 1, robot] for robot, ticks in enumerate(self.ticks)]

    def _step(self) -> np.ndarray:
        steps, robots = np.zeros(len(self.legs.robots), STEP), self.legs.robots
        steps["feet"] = robots["position_w"] - (0, 0, g1.PELVIS_HEIGHT)
        steps["collided"], steps["barrier"] = robots["collided"], np.nan
        steps["torso_position"], steps["torso_quat"] = robots["torso_position_w"], robots["torso_quat"]
        steps["stride"] = (robots["joint_angle"] - g1.REST)[:, : g1.LEG_JOINTS]
        return steps


@kernel
def _planar(robots: np.ndarray) -> np.ndarray:
    poses = np.empty((len(robots), 3))
    for i, robot in enumerate(robots):
        poses[i] = robot.position_w[0], robot.position_w[1], yaw_of(robot.quat)
    return poses
