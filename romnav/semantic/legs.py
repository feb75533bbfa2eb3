"""Simulated G1s that survey the ground at each footstep, and plan where to tread."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from romnav.core.jit import in_parallel, kernel
from romnav.core.seeds import uniform
from romnav.locomotion.legs import Legs
from romnav.observe.gait import swing_side
from romnav.observe.mind import MIND, SEEN, act, heed, plan, still_foot, view
from romnav.observe.steppability import COST_LAYERS
from romnav.observe.survey import ANCHOR, COLUMNS, ROWS, drop_anchor
from romnav.robot import g1
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.perturbations import sensor_noise
from romnav.semantic.proprioception import IMU, feel, switched_on
from romnav.semantic.truth import ALONE, survey_truly, touched_items
from romnav.world.hazards import ITEM, gather_litter


class SurveyingLegs(Legs):
    """Their surveys are true, as a teacher's are. All else that they observe comes from the robot's own sensors."""

    def __init__(
        self,
        scenes: Sequence[np.ndarray],
        count: int,
        physics: PhysicsSettings,
        rng: np.random.Generator,
        items: Sequence[np.ndarray] | None = None,
    ) -> None:
        """`items` holds each scene's hazards and marks."""
        super().__init__(scenes, count, physics, rng, g1.LEG_JOINTS)
        self.litter = gather_litter(items or [np.empty(0, ITEM)] * len(scenes))
        self.noise = np.ones(count)  # factor on the noise of each robot's own sensors
        self.map_error = 0.0  # m. A teacher in training has some, so that it can later walk on a student's surveys.
        self.believed, self._imus = np.zeros(count, g1.STATE), np.zeros(count, IMU)
        self.minds, self.true_anchors = np.zeros(count, MIND), np.zeros(count, ANCHOR)
        self.surveys = np.zeros((count, 2, ROWS, COLUMNS), np.float32)
        self.costs = np.zeros((count, COST_LAYERS, ROWS, COLUMNS), np.float32)
        self._noise[["around", "under_foot"]] = 0.004, 0.004

    def place(self, which: np.ndarray, *arguments: Any, **named: Any) -> None:
        super().place(which, *arguments, **named)
        self.believed[which], self.minds[which] = self.robots[which], 0
        self.believed["position_w"][which] = 0  # odometry counts from here
        self._imus[which] = switched_on(self.robots[which], self.noise[which], self._rng)

    def perturb(self, which: np.ndarray, scales: np.ndarray) -> None:
        """Set how poor the sensors of robots are, before they are placed."""
        self.noise[which] = sensor_noise(scales)

    def observe(self, commands: np.ndarray, active: np.ndarray | None = None) -> np.ndarray:
        which = self._everyone if active is None else active
        body = self.robots, self._imus, self.believed, self.gaits, self.minds, self.true_anchors
        due = _feel(which, commands, *body, self.noise, self._streams)
        self.survey(due, which)
        in_parallel(_plan, len(due), due, commands, self.believed, self.gaits, self.minds, self.surveys, self.costs)
        return self.view(which, commands, self.surveys)

    def survey(self, due: np.ndarray, active: np.ndarray) -> None:
        """Fill `surveys` for the robots `due`. It is called in every control period."""
        self.survey_truly(due, self.surveys, self.map_error * self.noise[due, None])

    def survey_truly(self, due: np.ndarray, surveys: np.ndarray, error: np.ndarray | float = 0.0) -> None:
        """`error` is the deviation in metres of each survey's offset."""
        anchors = self.true_anchors.copy()
        anchors["position"][due] += error * self._rng.standard_normal((len(due), 3))
        in_parallel(survey_truly, len(due), due, surveys, anchors, self.scene, self.solids, self.litter)

    def view(self, which: np.ndarray, commands: np.ndarray, surveys: np.ndarray) -> np.ndarray:
        """A row of SEEN for each robot."""
        seen = np.empty(len(which), SEEN)
        flat, noise = seen.view(np.float32).reshape(len(seen), -1), self._noise.view(np.float32)
        state = self.believed, self.gaits, self.minds, self.ground, surveys, self.costs, self.noise, self._streams
        in_parallel(_view, len(seen), which, seen, flat, noise, commands, *state)
        return flat

    def act(self, actions: np.ndarray, active: np.ndarray | None = None) -> None:
        which = self._everyone if active is None else active
        _act(which, self._targets, self.gaits, self.minds, actions, self.action_change)
        self.physics.step(self._targets, active)

    def touched(self, reach: float = ALONE) -> np.ndarray:
        return touched_items(self.robots, self.scene, self.solids, self.litter, reach)


@kernel
def _feel(
    which: np.ndarray,
    commands: np.ndarray,
    robots: np.ndarray,
    imus: np.ndarray,
    believed: np.ndarray,
    gaits: np.ndarray,
    minds: np.ndarray,
    true_anchors: np.ndarray,
    noise: np.ndarray,
    random: np.ndarray,
) -> np.ndarray:
    """Returns the robots that need a new survey."""
    due = []
    for i in which:
        feel(believed[i], imus[i], robots[i], still_foot(gaits[i]), noise[i], random[i])
        if heed(minds[i], gaits[i], believed[i], commands[i]):
            drop_anchor(true_anchors[i], robots[i], 1 - swing_side(gaits[i]))
            due.append(i)
    return np.array(due)


@kernel
def _plan(
    first: int,
    last: int,
    due: np.ndarray,
    commands: np.ndarray,
    believed: np.ndarray,
    gaits: np.ndarray,
    minds: np.ndarray,
    surveys: np.ndarray,
    costs: np.ndarray,
) -> None:
    for i in due[first:last]:
        plan(minds[i], gaits[i], believed[i], commands[i], surveys[i], costs[i])


@kernel
def _view(
    first: int,
    last: int,
    which: np.ndarray,
    seen: np.ndarray,
    flat: np.ndarray,
    noise: np.ndarray,
    commands: np.ndarray,
    believed: np.ndarray,
    gaits: np.ndarray,
    minds: np.ndarray,
    ground: np.ndarray,
    surveys: np.ndarray,
    costs: np.ndarray,
    noise_factor: np.ndarray,
    random: np.ndarray,
) -> None:
    for row in range(first, last):
        i = which[row]
        view(seen[row], ground[i, 0], minds[i], gaits[i], believed[i], commands[i], surveys[i], costs[i])
        for index in range(len(noise)):
            flat[row, index] += noise_factor[i] * uniform(random[i], -noise[index], noise[index])


@kernel
def _act(
    which: np.ndarray,
    targets: np.ndarray,
    gaits: np.ndarray,
    minds: np.ndarray,
    actions: np.ndarray,
    change: np.ndarray,
) -> None:
    for row, i in enumerate(which):
        change[i] = act(targets[i], minds[i], gaits[i], actions[row])
