"""Where the robot has been, from its own velocity alone, so that a policy can tell new ground from old.

It holds nothing about the world: only the robot's last places, in a frame that drifts as its odometry does.
"""

import math
from typing import Any

import numpy as np

from romnav.core.frames import turn
from romnav.core.jit import helper

PLACES, STEPS_APART = 96, 5  # one a second
TOO_RECENT = 3  # places; these lie behind any robot
SAME_LEVEL = 1.0  # m
ON_A_FLIGHT = (0.15, 0.75)  # m above or below the robot: such a place lay on stairs that lead from this level
TRAIL = np.dtype([*((axis, "f4", PLACES) for axis in "xyz"), ("pose", "f8", 3), ("steps", "i8")], align=True)

SECTORS = 16  # around the robot: from behind, anticlockwise
RINGS = ((1.5, 1.2), (3.5, 1.9), (7.0, 3.2))  # m: how far off familiarity is felt, and within what reach
_BEARINGS = (np.arange(SECTORS) + 0.5) * 2 * math.pi / SECTORS - math.pi
PROBES = np.array(  # ahead, left and reach: underfoot, and then sector by sector
    [(0, 0, 1.5)] + [(far * math.cos(way), far * math.sin(way), reach) for way in _BEARINGS for far, reach in RINGS],
    np.float32,
)


@helper
def clear_trail(trail: Any) -> None:
    trail.pose[0] = trail.pose[1] = trail.pose[2] = trail.steps = 0


@helper
def extend_trail(trail: Any, velocity: np.ndarray, height: float, period: float) -> None:
    """`velocity` is forward, left, up and yaw. `height` is above any fixed point."""
    if trail.steps % STEPS_APART == 0:
        place = trail.steps // STEPS_APART % PLACES
        trail.x[place], trail.y[place], trail.z[place] = trail.pose[0], trail.pose[1], height
    dx, dy = turn(velocity[0] * period, velocity[1] * period, trail.pose[2] + velocity[3] * period / 2)
    trail.pose[0] += dx
    trail.pose[1] += dy
    trail.pose[2] += velocity[3] * period
    trail.steps += 1


@helper
def familiarity(trail: Any, height: float, probe: int) -> float:
    """From 0, where the robot has not been on this level, towards 1."""
    ahead, left = turn(PROBES[probe, 0], PROBES[probe, 1], trail.pose[2])
    x, y, z = np.float32(trail.pose[0] + ahead), np.float32(trail.pose[1] + left), np.float32(height)
    newest, per_square = (trail.steps - 1) // STEPS_APART, np.float32(1) / (PROBES[probe, 2] * PROBES[probe, 2])
    seconds = np.float32(0)
    for place in range(np.uint64(min(newest + 1, PLACES))):
        seconds += _nearness(trail, place, x, y, z, per_square)
    for recent in range(max(newest + 1 - TOO_RECENT, 0), newest + 1):
        seconds -= _nearness(trail, recent % PLACES, x, y, z, per_square)
    seconds = max(seconds, np.float32(0))
    return float(seconds / (seconds + PROBES[probe, 2]))


@helper
def recall_flights(flights: np.ndarray, trail: Any, height: float) -> None:
    """Fill [SECTORS, 2] with the nearness of flights that the robot has walked: those that lead down, and up."""
    for sector in range(SECTORS):
        flights[sector, 0] = flights[sector, 1] = 0
    for place in range(min((trail.steps - 1) // STEPS_APART + 1, PLACES)):
        climb = trail.z[place] - height
        if ON_A_FLIGHT[0] < abs(climb) < ON_A_FLIGHT[1]:
            ahead, left = turn(trail.x[place] - trail.pose[0], trail.y[place] - trail.pose[1], -trail.pose[2])
            sector, way = int((math.atan2(left, ahead) / (2 * math.pi) + 0.5) * SECTORS) % SECTORS, int(climb > 0)
            flights[sector, way] = max(flights[sector, way], 6 / (6 + math.hypot(ahead, left)))


@helper
def _nearness(trail: Any, place: int, x: float, y: float, z: float, per_square: float) -> Any:
    dx, dy = trail.x[place] - x, trail.y[place] - y
    nearness = max(np.float32(1) - (dx * dx + dy * dy) * per_square, np.float32(0))
    return nearness * np.float32(abs(trail.z[place] - z) < np.float32(SAME_LEVEL))
