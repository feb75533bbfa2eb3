"""What is done to a robot's body, in proportion to a scale at which 1 is the paper's 1×."""

import numpy as np

from romnav.robot import g1
from romnav.robot.physics import Build

FRICTION, GAIN, PAYLOAD, IMBALANCE, LATENCY = (0.4, 1.0), 0.15, 2.0, 0.015, 0.01  # the last three in kg, m and s
PUSH, PUSH_INTERVAL = 0.8, (3.0, 7.0)  # m/s and s
FORCE, MASS = 8.0, 33.3  # N of a steady, level force; kg


def perturbed_build(scale: float, rng: np.random.Generator) -> Build:
    gain, payload, imbalance = scale * rng.uniform(-1, 1, 3) * (GAIN, PAYLOAD, IMBALANCE)
    return Build(rng.uniform(*FRICTION) ** scale, payload, 1 + gain, imbalance, scale * LATENCY * rng.random() ** 2)


def sensor_noise(scale: np.ndarray | float) -> np.ndarray | float:
    """The factor on the noise of the IMU and the joints, which never have none."""
    return (1 + scale) / 2


class Shoves:
    """Pushes, and a steady force that changes with each."""

    def __init__(self, count: int, rng: np.random.Generator, frequency: float = 1.0) -> None:
        """`frequency` is a factor on the paper's."""
        self._frequency, self._rng, self._wait, self._steady = frequency, rng, np.zeros(count), np.zeros((count, 2))
        self._last, self._since, self._again = np.zeros((count, 2)), np.full(count, np.inf), np.zeros(count, bool)
        self.renew(np.arange(count))

    def renew(self, which: np.ndarray) -> None:
        self._wait[which] = self._rng.uniform(*PUSH_INTERVAL, len(which)) / self._frequency
        self._steady[which] = self._any_way(len(which)) * FORCE / MASS * g1.CONTROL_PERIOD

    def next(self, scales: np.ndarray) -> np.ndarray:
        """The planar velocity that each robot gains in this control period."""
        self._wait -= g1.CONTROL_PERIOD
        gained, pushed = self._steady.copy(), np.flatnonzero(self._wait <= 0)
        self._last[pushed] = np.where(self._again[pushed, None], self._last[pushed], PUSH * self._any_way(len(pushed)))
        self._since += g1.CONTROL_PERIOD
        self._since[pushed], self._again[pushed] = 0, False
        gained[pushed] += self._last[pushed]
        self.renew(pushed)
        return gained * scales[:, None]

    def rewind(self, which: np.ndarray, seconds: np.ndarray) -> None:
        """Robots that go back to before their last push meet it again."""
        early = seconds - self._since[which]
        self._wait[which[early > 0]], self._again[which[early > 0]] = early[early > 0], True

    def _any_way(self, count: int) -> np.ndarray:
        size, angle = self._rng.random(count), self._rng.uniform(-np.pi, np.pi, count)
        return np.stack([size * np.cos(angle), size * np.sin(angle)], axis=1)
