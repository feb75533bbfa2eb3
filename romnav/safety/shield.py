"""The safety filter, as users meet it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from romnav.core.errors import RomnavError
from romnav.core.jit import kernel
from romnav.observe.images import EYE_HEIGHT
from romnav.observe.state import PERIOD
from romnav.robot import g1
from romnav.safety.barrier import Barrier, barrier_of, height
from romnav.safety.detour import next_waypoint
from romnav.safety.memory import Memory
from romnav.safety.projection import DRIFT, LAG, RATE, SPEED_UNKNOWN, SWAY, Caution, safe_velocity
from romnav.safety.steering import steer_clear
from romnav.safety.voxels import CELL, SIDE

MOST_POINTS = 50_000_000
FARTHEST = 1e9  # m; beyond it, a coordinate cannot tell cells apart
FASTEST = 1e3  # m/s
# Beside an obstacle, a walker can trip on a full turn with a full side-step. So |yaw rate| + cost·|left| is bounded.
SURE_FOOTED, SIDE_STEP_COST = 1.27, 2.7  # rad/s, and rad/m


class Gait(NamedTuple):
    """What the filter must know of the policy that walks."""

    lag: float  # s by which it follows a command, with a margin
    hurdle: float  # m: it gets over or round anything up to this height by itself


PLAIN_WALKER, STEPS_OVER = Gait(LAG, 0.0), Gait(0.7, 0.25)


class SafetyFilter:
    """Keeps a walking G1 clear of what its range sensors have seen. All frames are fixed, with z up."""

    def __init__(self, gait: Gait = PLAIN_WALKER) -> None:
        self._gait, self._memory = gait, Memory()
        self._barrier: Barrier | None = None
        self._following = np.zeros(2)  # the body's velocity in its heading frame, as the lag model has it

    def update(self, points: ArrayLike, feet_xyz: ArrayLike, origin_xyz: ArrayLike | None = None) -> None:
        """Take in a cloud [M, 3]. `feet_xyz` is the floor point under the robot. The origin lets space clear."""
        self._barrier = None  # until this cloud has proved usable
        cloud, feet = _cloud(points), _place(feet_xyz, "feet_xyz")
        eye = feet + (0, 0, EYE_HEIGHT) if origin_xyz is None else _place(origin_xyz, "origin_xyz")
        if self._memory.take_in(cloud, feet, eye, may_clear=origin_xyz is not None):
            self._barrier = barrier_of(self._memory.occupancy(self._gait.hurdle))

    def filter(self, position_xy: ArrayLike, velocity_xy: ArrayLike, yaw: float | None = None) -> np.ndarray:
        """The nearest safe velocity [2]; with `yaw`, within the body's limits. Zero if it cannot tell what is safe."""
        wanted, heading = _numbers(velocity_xy, 2, "velocity_xy"), _numbers(0.0 if yaw is None else yaw, 1, "yaw")[0]
        at = self._on_map(position_xy)
        if at is None or not (np.abs(wanted).max() <= FASTEST and math.isfinite(heading)):
            return np.zeros(2)
        to_world, limited = _rotation(heading), yaw is not None
        return to_world @ safe_velocity(self._barrier, *at, tuple(wanted @ to_world), heading, limited, SPEED_UNKNOWN)

    def drive(self, position_xy: ArrayLike, yaw: float, command: ArrayLike) -> np.ndarray:
        """A safe (forward, left, yaw rate) for a wanted one. Call it every 0.2 s, and send the robot what it returns.

        Unlike `filter`, it may turn the robot aside, and it knows from its own answers how fast the robot moves.
        """
        wanted, heading = _numbers(command, 3, "command"), _numbers(yaw, 1, "yaw")[0]
        at, safe = self._on_map(position_xy), np.zeros(3)
        if at is not None and np.isfinite(wanted).all() and math.isfinite(heading):
            safe[:] = steer_clear(self._barrier, *at, heading, tuple(wanted.clip(g1.COMMAND_LOW, g1.COMMAND_HIGH)))
            safe[1] = _at_most(safe[1], (SURE_FOOTED - abs(safe[2])) / SIDE_STEP_COST)
            heading += safe[2] * PERIOD  # the body's velocity turns with it
            coasting = self._gait.lag * _rotation(heading) @ self._following
            caution = Caution(RATE, SWAY * math.hypot(*self._following), DRIFT)
            # The resting point alone would let the body cut in behind a post that it has not yet passed.
            for place in (at + coasting / 3, at + coasting):
                safe[:2] = safe_velocity(self._barrier, *place, tuple(safe[:2]), heading, True, caution)
            safe[2] = _at_most(safe[2], SURE_FOOTED - SIDE_STEP_COST * abs(safe[1]))
        self._following += -math.expm1(-PERIOD / self._gait.lag) * (safe[:2] - self._following)
        return safe

    def barrier(self, position_xy: ArrayLike) -> float:
        """h, in metres: negative inside an inflated obstacle, and NaN where there is no map."""
        at = self._on_map(position_xy)
        return math.nan if at is None else height(self._barrier, *at)

    def barriers(self, positions_xy: np.ndarray) -> np.ndarray:
        """`barrier` for [N, 2] positions."""
        at = positions_xy - self._memory.corner[:2] * CELL
        heights, known = np.full(len(at), np.nan), ((at >= 0) & (at <= SIDE * CELL)).all(axis=1)
        if self._barrier is not None:
            heights[known] = _heights(self._barrier, at[known])
        return heights

    def waypoint(self, position_xy: ArrayLike, target_xy: ArrayLike) -> np.ndarray:
        """A place 0.6 to 0.7 m along the way round to the target, or to as near it as the map allows."""
        position, target = _numbers(position_xy, 2, "position_xy"), _numbers(target_xy, 2, "target_xy")
        at = self._on_map(position)
        if at is None or self._barrier is None or not np.abs(target).max() <= FARTHEST:
            return position
        return np.asarray(position - at + next_waypoint(self._barrier.clearance, at, at + target - position))

    def _on_map(self, position_xy: ArrayLike) -> np.ndarray | None:
        at = _numbers(position_xy, 2, "position_xy") - self._memory.corner[:2] * CELL
        return at if self._barrier is not None and at.min() >= 0 and at.max() <= SIDE * CELL else None


@kernel
def _heights(barrier: Barrier, places: np.ndarray) -> np.ndarray:
    return np.array([height(barrier, place[0], place[1]) for place in places])


def _at_most(value: float, size: float) -> float:
    return min(max(value, -size), size)


def _rotation(yaw: float) -> np.ndarray:
    return np.array([[math.cos(yaw), -math.sin(yaw)], [math.sin(yaw), math.cos(yaw)]])


def _numbers(value: ArrayLike, count: int, name: str) -> np.ndarray:
    try:
        return np.asarray(value, float).reshape(count)
    except (TypeError, ValueError):
        raise RomnavError(f"{name} must be {'a number' if count == 1 else f'{count} numbers'}, not {value!r}") from None


def _place(value: ArrayLike, name: str) -> np.ndarray:
    place = _numbers(value, 3, name)
    if not np.abs(place).max() <= FARTHEST:
        raise RomnavError(f"{name} must be finite and within {FARTHEST:g} m of the origin, not {place.tolist()}")
    return place


def _cloud(points: ArrayLike) -> np.ndarray:
    try:
        cloud = np.asarray(points, float)
    except (TypeError, ValueError) as error:
        raise RomnavError(f"points must be numbers of the shape [M, 3]: {error}") from None
    if cloud.shape != (0,) and (cloud.ndim != 2 or cloud.shape[1] != 3):
        raise RomnavError(f"points must have the shape [M, 3], not {list(cloud.shape)}")
    if len(cloud) > MOST_POINTS:
        raise RomnavError(f"{len(cloud):,} points exceed the limit of {MOST_POINTS:,} in one update")
    return np.require(cloud.reshape(-1, 3), requirements=["C", "W"])
