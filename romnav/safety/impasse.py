"""Take a driver round a way that the filter keeps shut.

A policy was trained on narrower gaps than the filter passes, and would dither at one for ever.
"""

import math
from collections import deque

import numpy as np

from romnav.core.frames import turn, wrap_angle
from romnav.observe.state import PERIOD
from romnav.safety.shield import SafetyFilter

PATIENCE, LONGEST = (round(seconds / PERIOD) for seconds in (2.0, 12.0))  # periods of waiting, and of a detour
STILL = 0.5  # m: all that a waiting robot moves
HELD_BACK = 0.5  # m that the filter has kept it from walking meanwhile
BEYOND, ARRIVED = 1.5, 0.3  # m to the detour's end; and to a waypoint, at which the way goes no further


class Impasse:
    def __init__(self, shield: SafetyFilter) -> None:
        self._shield, self._target, self._left_to_go = shield, np.zeros(2), 0
        self._recent = deque[tuple[float, ...]](maxlen=PATIENCE)  # positions, and the moves that the filter refused

    def drive(self, position: np.ndarray, yaw: float, wanted: np.ndarray) -> np.ndarray:
        """As `SafetyFilter.drive`. An order to stop always holds."""
        if self._left_to_go and wanted.any():
            way = self._shield.waypoint(position, self._target) - position
            if np.linalg.norm(way) > ARRIVED:
                self._left_to_go -= 1
                error = wrap_angle(math.atan2(way[1], way[0]) - yaw)
                return self._shield.drive(position, yaw, (max(math.cos(error), 0.0) ** 2, 0.0, 2 * error))
        self._left_to_go, safe = 0, self._shield.drive(position, yaw, wanted)
        self._recent.append((*position, *turn(*PERIOD * (wanted - safe)[:2], yaw)))
        places, refused = np.hsplit(np.array(self._recent), 2)
        pressing = refused.sum(axis=0)
        waiting = len(places) == PATIENCE and np.linalg.norm(np.ptp(places, axis=0)) < STILL
        if waiting and np.linalg.norm(pressing) > HELD_BACK:
            self._target, self._left_to_go = position + BEYOND * pressing / np.linalg.norm(pressing), LONGEST
            self._recent.clear()
        return safe
