"""Turn a command aside before the barrier has to brake it.

The projection can only slow down or side-step, and a G1 side-steps slowly. Head-on to a post it would all but stop.
But a turn also changes where the driver ends up, so walls, doors and stairs are left to it until it is held up.
"""

import math

from romnav.core.frames import turn
from romnav.core.jit import helper, kernel
from romnav.robot import g1
from romnav.safety.barrier import Barrier, free_run, sample

SLOWEST = 0.15  # m/s forward, below which the driver is not heading anywhere
NEAREST, LOOK_TIME = 0.6, 1.0  # m, and s of travel: a way must be free for their sum
BERTH = 0.08  # m of clearance that a swerve keeps
SWERVE = 0.8  # rad. An obstacle stands alone if there is a way within this on both sides.
HELD_UP, DETOUR = 0.15, 1.5  # m of room at which the robot is held up, and the widest turn then (rad)
TURN_TIME = 0.4  # s
_FINENESS = 0.05  # rad between the ways that are tried
_NO_WAY = 10.0
Command = tuple[float, float, float]


@helper
def _turn_needed(
    barrier: Barrier, x: float, y: float, bearing: float, widest: float, reach: float, least: float
) -> float:
    """The size of the least turn from `bearing`, towards the sign of `widest`, to a way that is free for `reach`."""
    for attempt in range(int(abs(widest) / _FINENESS) + 1):
        way = turn(1.0, 0.0, bearing + math.copysign(attempt * _FINENESS, widest))
        if free_run(barrier, x, y, way, reach, least) >= reach:
            return attempt * _FINENESS
    return _NO_WAY


@kernel
def steer_clear(barrier: Barrier, x: float, y: float, yaw: float, command: Command) -> Command:
    """If the command's way is blocked and one close to it is free, a command for that one."""
    forward, left, yaw_rate = command
    if forward < SLOWEST:
        return command
    meant, spare = math.atan2(left, forward) + TURN_TIME * yaw_rate, sample(barrier.clearance, x, y) - 0.02
    # A driver that turns hard knows where it is going, and will not hold this way for long.
    straightness = 1 - min(abs(yaw_rate), 1.0)
    held_up = free_run(barrier, x, y, turn(1.0, 0.0, yaw + meant), HELD_UP, min(spare, 0.0)) < HELD_UP
    if held_up:
        widest, reach, least = DETOUR, NEAREST, min(spare, 0.0)
    else:
        widest, reach, least = SWERVE, NEAREST + LOOK_TIME * forward * straightness, min(spare, BERTH)
    to_left = _turn_needed(barrier, x, y, yaw + meant, widest, reach, least)
    to_right = _turn_needed(barrier, x, y, yaw + meant, -widest, reach, least)
    needed = min(to_left, to_right)
    aside = needed if to_left < to_right else -needed
    if needed == 0 or (needed if held_up else max(to_left, to_right)) == _NO_WAY:
        return command
    if aside * yaw_rate < 0 and needed > widest * straightness:
        return command
    bearing, speed = meant + aside, math.hypot(forward, left)
    return (
        speed * max(math.cos(bearing), 0.0),
        g1.within_limits(speed * math.sin(bearing), 1),
        g1.within_limits(yaw_rate + aside / TURN_TIME, 2),
    )
