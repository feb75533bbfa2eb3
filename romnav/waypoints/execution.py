"""Two ways to turn waypoints into velocity commands, for a batch of robots. Poses are planar."""

from typing import Protocol

import numpy as np

from romnav.robot import g1
from romnav.waypoints.actions import residual

PACE = np.array([0.5, 0.0, np.pi / 6])  # m/s and rad/s: NaVILA's

GAINS = np.array([2.0, 1.5, 3.5])  # 1/s
DAMPING = np.array([0.5, 0.0, 0.0])
TOP = np.array([0.9, 0.25, 1.0])
NEAR, FACING = 0.1, 0.2  # m and rad
PATIENCE = 2.0  # s more than open loop would take, after which a waypoint is given up
SMOOTHING = 0.15  # s
STEERING = 0.4
CARRY = 0.0
LEEWAY = 0.2
STALLED = 9.0
CLOSING, THERE = 0.08, 0.035


class Executor(Protocol):
    def begin(self, which: np.ndarray, moves: np.ndarray, targets: np.ndarray) -> None:
        """Give robots new waypoints: as moves, and as target poses in the estimate's frame."""

    def step(self, estimates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For one control period: each robot's command, and whether that ends its waypoint."""


def _seconds(moves: np.ndarray) -> np.ndarray:
    return np.abs(moves[:, ::2]) @ (1 / PACE[::2])


class OpenLoop:
    """A constant command for a fixed time."""

    def __init__(self, count: int, calibrated: np.ndarray) -> None:
        """`calibrated` [2, 3] holds the commands that really walk, and turn left, at PACE."""
        self._calibrated, self._commands, self._ticks = calibrated, np.zeros((count, 3)), np.zeros(count)

    def begin(self, which: np.ndarray, moves: np.ndarray, targets: np.ndarray) -> None:
        forward, turn = np.sign(moves[:, ::2]).T
        mirror = np.c_[np.abs(turn), turn, turn]
        self._commands[which] = forward[:, None] * self._calibrated[0] + mirror * self._calibrated[1]
        self._ticks[which] = (_seconds(moves) / g1.CONTROL_PERIOD).round()

    def step(self, estimates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self._ticks -= 1
        return self._commands, self._ticks <= 0


class AntiDeviation:
    """c = κ(target − estimate)"""

    def __init__(self, starts: np.ndarray) -> None:
        self._targets, self._last, self._velocity = starts.copy(), starts.copy(), np.zeros_like(starts)
        self._left, self._strides, self._spent = np.zeros(len(starts)), np.zeros(len(starts)), np.zeros(len(starts))

    def begin(self, which: np.ndarray, moves: np.ndarray, targets: np.ndarray) -> None:
        self._targets[which], self._left[which], self._strides[which] = targets, _seconds(moves), moves[:, 0] > 0

    def step(self, estimates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        period, error = g1.CONTROL_PERIOD, residual(estimates, self._targets)
        self._velocity += (residual(self._last, estimates) - period * self._velocity) / SMOOTHING
        self._last, self._left = estimates.copy(), self._left - period
        commands = GAINS * error - DAMPING * self._velocity
        commands[:, 0] += CARRY * self._strides * (error[:, 0] > 0)
        far = ((error[:, 0] - 0.15) / 0.2).clip(0, 1)
        commands[:, 2] += STEERING * far * GAINS[2] * (np.arctan2(error[:, 1], error[:, 0]) - error[:, 2])
        late = (0.0 - self._left).clip(0)
        distance = np.hypot(error[:, 0], error[:, 1])
        closing = (self._velocity * error)[:, :2].sum(axis=1) > CLOSING * distance
        near = (distance < THERE) | (
            ~closing & (distance < NEAR + LEEWAY * late * (np.hypot(*self._velocity[:, :2].T) < STALLED))
        )
        ended = (near & (np.abs(error[:, 2]) < FACING * (1 + self._strides + late))) | (late > PATIENCE)
        return commands.clip(np.maximum(g1.COMMAND_LOW, -TOP), TOP), ended
