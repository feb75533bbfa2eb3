"""Two ways to turn waypoints into velocity commands, for a batch of robots. Poses are planar."""

from typing import Protocol

import numpy as np

from romnav.robot import g1
from romnav.waypoints.actions import residual

PACE = np.array([0.5, 0.0, np.pi / 6])  # m/s and rad/s: NaVILA's

GAINS, BRAKING = np.array([2.0, 1.3, 3.5]), 0.5  # 1/s; and the share of the forward speed that is taken off
FASTEST = np.array([0.75, *g1.COMMAND_HIGH[1:]])
STEERING = 0.3  # the weight of the target's bearing in a turn
STEERS_FROM = (0.15, 0.35)  # m ahead, over which that fades in
SMOOTHING = 0.15  # s, of the velocity
THERE, NEAR, FACING = 0.035, 0.25, 0.17  # m, m and rad
LEEWAY, PATIENCE = 0.2, 3.0  # m/s by which NEAR grows once open loop's time is up; and s after that, to give up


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
    """c = κ(d), for the residual d from the estimate to the target, in the robot's frame.

    A waypoint ends where the robot comes closest to it. The policy may have stepped round a hazard that lies there,
    and to insist would cost time beside that hazard, and steps backwards that no camera has seen.
    """

    def __init__(self, starts: np.ndarray) -> None:
        self._targets, self._last, self._velocity = starts.copy(), starts.copy(), np.zeros_like(starts)
        self._time_left, self._is_stride = np.zeros(len(starts)), np.zeros(len(starts), bool)

    def begin(self, which: np.ndarray, moves: np.ndarray, targets: np.ndarray) -> None:
        self._targets[which], self._time_left[which], self._is_stride[which] = targets, _seconds(moves), moves[:, 0] > 0

    def step(self, estimates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self._velocity += (residual(self._last, estimates) - g1.CONTROL_PERIOD * self._velocity) / SMOOTHING
        self._last, self._time_left = estimates.copy(), self._time_left - g1.CONTROL_PERIOD
        errors = residual(estimates, self._targets)
        return self._commands(errors), self._ended(errors)

    def _commands(self, errors: np.ndarray) -> np.ndarray:
        (ahead, aside, turn), commands = errors.T, GAINS * errors
        commands[:, 0] -= BRAKING * self._velocity[:, 0]
        commands[:, 2] += np.interp(ahead, STEERS_FROM, (0, STEERING)) * GAINS[2] * (np.arctan2(aside, ahead) - turn)
        return commands.clip(g1.COMMAND_LOW, FASTEST)

    def _ended(self, errors: np.ndarray) -> np.ndarray:
        distance, late = np.hypot(errors[:, 0], errors[:, 1]), (-self._time_left).clip(0)
        closing = (self._velocity * errors)[:, :2].sum(axis=1) > 0
        under_way = errors[:, 0] < NEAR / 2  # or the shortest stride would end before its first step
        arrived = (distance < THERE) | (~closing & (distance < NEAR * under_way + LEEWAY * late))
        return (arrived & (np.abs(errors[:, 2]) < FACING * (1 + self._is_stride + late))) | (late > PATIENCE)
