"""The navigation loop: ask for a waypoint, anchor its target, walk it, and ask again."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from romnav.robot import g1
from romnav.waypoints.actions import STOP, Action, moved, residual
from romnav.waypoints.execution import Executor

HALT = round(1.0 / g1.CONTROL_PERIOD)  # periods with no command after a stop, in which a robot may still slip or fall


class Planner(Protocol):
    def decide(self, pose: np.ndarray) -> Action: ...


class Conduct:
    """A target is anchored at the pose for which its waypoint was decided.

    That is the robot's pose at the time; but in a plan that was `fixed` at the start, it is the last target.
    """

    def __init__(self, planners: Sequence[Planner], executor: Executor, starts: np.ndarray, fixed: bool) -> None:
        self._planners, self._executor, self._fixed, count = planners, executor, fixed, len(starts)
        self._targets, self._intended = starts.copy(), starts.copy()  # in the estimate's frame, and in the true one
        self._begun, self._stopped_for = np.zeros(count, bool), np.zeros(count, int)
        self.due, self.at_rest = np.ones(count, bool), np.zeros(count, bool)
        self.finished = np.zeros(count, int)  # waypoints
        self.missed_by = np.zeros((count, 2))  # their summed errors, in m and rad

    def commands(self, active: np.ndarray, poses: np.ndarray, estimates: np.ndarray) -> np.ndarray:
        """For one control period. The true `poses` are for the planners and the score; no command depends on them."""
        if len(due := active[self.due[active]]):
            self.finished[due] += self._begun[due]
            ahead, aside, turn = residual(poses[due], self._intended[due]).T
            self.missed_by[due] += np.c_[np.hypot(ahead, aside), np.abs(turn)]
            self._begin(due, poses, estimates)
        commands, ended = self._executor.step(estimates)
        stopped = self._stopped_for > 0
        self._stopped_for += stopped
        self.due, self.at_rest = ended & ~stopped, self._stopped_for > HALT
        return commands * ~stopped[:, None]

    def _begin(self, due: np.ndarray, poses: np.ndarray, estimates: np.ndarray) -> None:
        actions = [self._planners[robot].decide(poses[robot]) for robot in due]
        moves = np.array([action.move() for action in actions])
        self._targets[due] = moved((self._targets if self._fixed else estimates)[due], moves)
        self._intended[due] = moved((self._intended if self._fixed else poses)[due], moves)
        self._begun[due], self._stopped_for[due] = True, [action == STOP for action in actions]
        self._executor.begin(due, moves, self._targets[due])
