"""A scripted planner: it follows the reference path in NaVILA's actions, and makes none of a model's mistakes.

It is told the robot's true pose, in place of what a model would make of its images.
"""

import math

import numpy as np

from romnav.waypoints.actions import STOP, STRIDES, TURNS, Action, moved, residual
from romnav.world.routes import lengths_along

LOOK_AHEAD, WINDOW = 1.0, 2.0  # m along the route: to the point that it makes for, and within which it seeks the robot
ALIGNED, CLOSE_ENOUGH = 14.0, 0.4  # degrees off that point, and m from the route's end
ASTRAY = 0.12  # m further from the route that a stride may end
MOST_ACTIONS = 100  # in a plan, for each metre of its route


class Follower:
    def __init__(self, route: np.ndarray) -> None:
        self._points, self._along, self._passed = route[:, :2], lengths_along(route), 0

    def decide(self, pose: np.ndarray) -> Action:
        while True:
            ahead = self._points[self._passed : self._index(WINDOW) + 1]
            away = np.linalg.norm(ahead - pose[:2], axis=1)
            self._passed += int(away.argmin())
            x, y, _ = residual(pose, np.r_[self._points[aim := self._index(LOOK_AHEAD)], 0])
            bearing, distance = math.degrees(math.atan2(y, x)), math.hypot(x, y)
            if distance >= CLOSE_ENOUGH:
                break
            self._passed = aim  # past a hairpin
            if aim == len(self._points) - 1:
                return STOP
        if abs(bearing) > ALIGNED:
            return Action(degrees=int(math.copysign(min(TURNS, key=lambda turn: abs(turn - abs(bearing))), bearing)))
        for action in map(Action, STRIDES[:0:-1]):
            end = moved(pose, action.move())[:2]
            if action.move()[0] < distance + 0.1 and np.linalg.norm(ahead - end, axis=1).min() < away.min() + ASTRAY:
                return action
        return Action(STRIDES[0])

    def _index(self, onward: float) -> int:
        return min(int(np.searchsorted(self._along, self._along[self._passed] + onward)), len(self._along) - 1)


def plan_for(route: np.ndarray, start: np.ndarray) -> list[Action]:
    """What the follower would say to a robot that did exactly as told. It ends in STOP."""
    follower, pose, plan = Follower(route), start, list[Action]()
    while (action := follower.decide(pose)) != STOP and len(plan) < MOST_ACTIONS * (1 + lengths_along(route)[-1]):
        plan.append(action)
        pose = moved(pose, action.move())
    return [*plan, STOP]


class Replay:
    """All its actions were decided at the start."""

    def __init__(self, route: np.ndarray, start: np.ndarray) -> None:
        self._plan = iter(plan_for(route, start))

    def decide(self, pose: np.ndarray) -> Action:
        return next(self._plan)
