"""Turn away from a way that the filter keeps shut.

A policy was trained on narrower gaps than the filter passes, and would wait at one for ever. Once it faces
elsewhere, it mostly takes another way.
"""

import math

import numpy as np

from romnav.observe.state import PERIOD

PATIENCE, TURN, WALK = (round(seconds / PERIOD) for seconds in (2.4, 2.2, 1.2))  # periods
EAGER, STILL = 0.4, 0.25  # m/s: asked for, and made


class Impasse:
    def __init__(self) -> None:
        self._waited, self._left_to_go, self._side = 0, 0, 1.0

    def command(self, wanted: np.ndarray, speed: float) -> np.ndarray:
        """`wanted`, unless the robot is turning away. `speed` is the robot's over the last period."""
        eager = wanted[0] >= EAGER
        self._waited = self._waited + 1 if eager and speed < STILL and not self._left_to_go else 0
        if self._waited > PATIENCE:
            self._left_to_go, self._side = TURN + WALK, math.copysign(1.0, wanted[2])
        if not (self._left_to_go and wanted.any()):  # an order to stop always holds
            self._left_to_go = 0
            return wanted
        self._left_to_go -= 1
        return np.array([0.0, 0.0, self._side] if self._left_to_go >= WALK else [max(wanted[0], EAGER), 0.0, 0.0])
