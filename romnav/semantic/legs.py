"""Simulated G1s that survey the ground at each footstep, and plan where to tread."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from romnav.core.jit import in_parallel, kernel
from romnav.core.seeds import uniform
from romnav.locomotion.legs import Legs
from romnav.observe.footsteps import PLAN, keep_balance, plan_steps
from romnav.observe.gait import (
    STEP_SECONDS,
    STEP_TICKS,
    apply_action,
    observation,
    observe_gait,
    swing_side,
    take_command,
)
from romnav.observe.steppability import COST_LAYERS, appraise
from romnav.observe.survey import ANCHOR, COLUMNS, HEIGHT, ROWS, STANCE, drop_anchor, locate
from romnav.observe.terrain import FOOTING, MAP_SHAPE, clock_rate, observe_footing, observe_maps, sample_ground, steer
from romnav.robot import g1
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.perturbations import sensor_noise
from romnav.semantic.proprioception import IMU, feel, switched_on
from romnav.semantic.truth import ALONE, survey_truly, touched_items
from romnav.world.hazards import ITEM, gather_litter

SEEN = np.dtype(
    [
        ("walker", observation(g1.LEG_JOINTS)),
        ("footing", FOOTING),
        ("elevation", "f4", MAP_SHAPE),
        ("semantics", "f4", MAP_SHAPE),
    ]
)
ACTIONS = g1.LEG_JOINTS + 1  # the last sets the cadence
MIND = np.dtype(
    [
        ("anchor", ANCHOR),  # of the latest survey, by odometry
        ("stance", STANCE),
        ("plan", PLAN),
        ("paced", "f8", 3),  # the command that would walk the plan
        ("cadence", "f8"),
        ("surveyed", "?"),  # since the robot was placed
    ],
    align=True,
)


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
    """Returns the robots that need a new survey: those that begin a step, begin to stand, or were just placed."""
    due = []
    for i in which:
        gait, mind, was_stepping = gaits[i], minds[i], gaits[i].stepping
        at_touchdown = gait.tick % STEP_TICKS == 0  # the foot that has just come down may still be moving
        feel(believed[i], imus[i], robots[i], swing_side(gait) ^ (not at_touchdown), noise[i], random[i])
        take_command(gait, commands[i])
        if not mind.surveyed or (gait.tick % STEP_TICKS == 0 and (gait.stepping or was_stepping)):
            drop_anchor(mind.anchor, believed[i], 1 - swing_side(gait))
            drop_anchor(true_anchors[i], robots[i], 1 - swing_side(gait))
            mind.surveyed = True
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
        mind = minds[i]
        mind.plan.wanted[:] = commands[i] * STEP_SECONDS
        locate(mind.stance, believed[i], mind.anchor)
        appraise(costs[i], surveys[i], max(mind.plan.wanted[0], 0.05), mind.plan.wanted[1])
        plan_steps(mind.plan, mind.stance, gaits[i], surveys[i], costs[i])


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
        gait, mind, plan, stance = gaits[i], minds[i], minds[i].plan, minds[i].stance
        locate(stance, believed[i], mind.anchor)
        keep_balance(plan, stance, gait, surveys[i], costs[i])
        steer(mind.paced, gait, plan, stance, commands[i])
        sample_ground(ground[i, 0], surveys[i, HEIGHT], plan, stance, mind.anchor.position[2])
        observe_gait(seen[row].walker, believed[i], gait, ground[i, 0], mind.paced)
        observe_footing(seen[row].footing, stance, gait, plan, surveys[i], costs[i], commands[i])
        observe_maps(seen[row].elevation, seen[row].semantics, stance, gait, surveys[i])
        seen[row].footing.cadence = mind.cadence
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
        minds[i].cadence = actions[row, -1]
        change[i] = apply_action(targets[i], gaits[i], actions[row, :-1], clock_rate(minds[i].plan, minds[i].cadence))
