"""RoM-Nav and the safety filter, as a robot runs them."""

import math
import os
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from romnav.core.frames import motion_between, yaw_of
from romnav.core.jit import kernel
from romnav.deploy.bundle import Bundle
from romnav.deploy.inputs import STALE_AFTER, Stamped, Unusable, finite, moment, reading, unit
from romnav.deploy.sight import Sight
from romnav.observe.state import PERIOD, STATE, observe_state
from romnav.observe.trail import TRAIL, extend_trail
from romnav.robot import g1
from romnav.safety.impasse import Impasse
from romnav.safety.shield import PLAIN_WALKER, Gait, SafetyFilter

MOVING, ARRIVED = "moving", "arrived"
EARLY = 0.75  # of a period, before which a call gets the last answer again
FASTEST = 3.0  # m/s. Odometry that moves quicker has jumped.
NEW_GOAL = 0.25  # m by which a goal must move to start a new journey
Input = ArrayLike | Stamped | None


class Command(NamedTuple):
    velocity: np.ndarray  # forward m/s, left m/s and yaw rad/s
    status: str  # MOVING, ARRIVED, or the reason for stopping


class Fix(NamedTuple):
    time: float
    feet: np.ndarray
    yaw: float


class Journey:
    """All that is forgotten when the goal changes."""

    def __init__(self, goal: np.ndarray, memory: int) -> None:
        self.goal, self.memory, self.trail = goal, np.zeros((1, memory), np.float32), np.zeros(1, TRAIL)
        self.wanted, self.halts_at = np.zeros(3), math.inf  # the policy's last command; and a time


class Navigator:
    """Call `step` every 0.2 s."""

    def __init__(self, bundle: Bundle, gait: Gait = PLAIN_WALKER) -> None:
        self._facts, self._gait = bundle.section("navigation", STATE), gait
        self._network, self._sight = bundle.network("navigation"), Sight(self._facts)
        self.reset()

    @classmethod
    def load(cls, folder: str | os.PathLike[str], gait: Gait = PLAIN_WALKER) -> "Navigator":
        """It takes a few trial steps, so that its kernels are compiled before the robot moves."""
        with (bundle := Bundle(folder)).checking():
            navigator, rng = cls(bundle, gait), np.random.default_rng(0)
            for step in range(2):
                sensed = rng.uniform(-3, 3, (9999, 3)), np.ones((4, 4)), (step / 4, 0, 0, 1, 0, 0, 0)
                navigator.step(*sensed, (5, 0, 0), step * PERIOD)
            navigator._shield.waypoint((0, 0), (1, 0))
        navigator.reset()
        return navigator

    def another(self) -> "Navigator":
        """For another robot. They share their network."""
        (other := copy(self)).reset()
        return other

    def reset(self) -> None:
        """Forget the journey and the filter's map, as when the odometry's frame has changed."""
        self._shield = SafetyFilter(self._gait)
        self._impasse, self._answer = Impasse(self._shield), Command(np.zeros(3), MOVING)
        self._journey: Journey | None = None
        self._fix: Fix | None = None  # of the last decision
        self._asked: Fix | None = None  # of the last call
        self._cloud: tuple[np.ndarray, Fix] | None = None  # the last, and when it first came

    def step(self, points: Input, depth: Input, odometry: Input, goal_xyz: Input, time: float) -> Command:
        """A safe velocity, or zero and the reason.

        `points` [M, 3] are in the LiDAR's frame. `depth` [rows, columns] is in metres along the camera's axis.
        `odometry` is the pelvis's x, y, z and wxyz, in a fixed frame with z up. `goal_xyz` is a floor point in it.
        """
        try:
            now = moment(time)
            pose, goal = finite(odometry, "odometry", 7, now), finite(goal_xyz, "goal", 3, now)
            images = reading(points, "points", (None, 3), now), reading(depth, "depth", (None, None), now)
            self._answer = self._decide(*images, pose[:3], unit(pose[3:], "odometry"), goal, now)
        except Unusable as reason:
            self._answer = Command(np.zeros(3), str(reason))
        return self._answer._replace(velocity=self._answer.velocity.copy())

    def _decide(
        self,
        points: np.ndarray,
        depth: np.ndarray,
        position: np.ndarray,
        quat: np.ndarray,
        goal: np.ndarray,
        now: float,
    ) -> Command:
        fix = Fix(now, position - (0, 0, g1.PELVIS_HEIGHT), yaw_of(quat))
        self._require_sense(points, fix)
        seen, last = self._sight.look(points, depth, position, quat), self._fix
        if not self._journey or np.linalg.norm(goal - self._journey.goal) > NEW_GOAL:
            self._journey, self._impasse = Journey(goal, self._facts["memory"]), Impasse(self._shield)
        elif last and now - last.time < EARLY * PERIOD:
            return self._answer
        self._fix, journey, state = fix, self._journey, np.zeros(1, STATE)
        self._shield.update(seen.cloud, fix.feet, seen.origin)
        if self._has_arrived(journey, goal - fix.feet, now):
            self._shield.drive(fix.feet[:2], fix.yaw, np.zeros(3))  # it follows what the body was told
            return Command(np.zeros(3), ARRIVED)

        _observe(state, journey.trail, last or fix, fix, goal - fix.feet, quat, journey.wanted)
        command, memory = self._network(seen.lidar, seen.depth, state.view(np.float32)[None], journey.memory)
        journey.wanted, journey.memory = finite(command[0], "command", 3, now), memory
        if math.isnan(self._shield.barrier(fix.feet[:2])):
            raise Unusable("no points beyond the robot")
        return Command(self._impasse.drive(fix.feet[:2], fix.yaw, journey.wanted), MOVING)

    def _require_sense(self, points: np.ndarray, fix: Fix) -> None:
        """Catch what no single reading shows. A jump also voids the map."""
        asked, self._asked = self._asked, fix
        if asked and fix.time == asked.time and (fix.feet != asked.feet).any():
            raise Unusable("time stands still")
        if last := self._fix:
            if fix.time < last.time:
                self.reset()
                raise Unusable("time ran backwards")
            if np.linalg.norm(fix.feet - last.feet) > FASTEST * max(fix.time - last.time, PERIOD):
                self.reset()
                raise Unusable("odometry jumped")
        if not self._cloud or not np.array_equal(self._cloud[0], points, equal_nan=True):
            self._cloud = points.copy(), fix
        elif fix.time - self._cloud[1].time > STALE_AFTER and (fix.feet != self._cloud[1].feet).any():
            raise Unusable("stale points")  # a driver has died, and its last frame is given again and again

    def _has_arrived(self, journey: Journey, to_goal: np.ndarray, now: float) -> bool:
        """By the benchmark's rule. A robot that is then carried off sets out again."""
        rule = self._facts["arrival"]
        distance = math.hypot(*to_goal[:2]) if abs(to_goal[2]) <= rule["level"] else math.inf
        if distance > 2 * rule["near"]:
            journey.halts_at = math.inf
        elif distance <= rule["near"]:
            journey.halts_at = min(journey.halts_at, now + rule["close_in"] * (distance >= rule["there"]))
        return now >= journey.halts_at


@kernel
def _observe(
    states: np.ndarray,
    trails: np.ndarray,
    last: Any,
    fix: Any,
    to_goal: np.ndarray,
    quat: np.ndarray,
    wanted: np.ndarray,
) -> None:
    velocity, seconds = np.zeros(4), fix.time - last.time
    if seconds > 0:
        velocity += np.array(motion_between(last.feet, last.yaw, fix.feet, fix.yaw)) / seconds
        extend_trail(trails[0], velocity, -to_goal[2], seconds)
    observe_state(states[0], to_goal, fix.yaw, velocity, quat, wanted, trails[0])
