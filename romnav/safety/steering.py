"""Turn a command aside before the barrier has to brake it.

The projection can only slow down or side-step, and a G1 side-steps slowly. Head-on to a post it would all but stop.
"""

import math

from romnav.core.frames import turn
from romnav.core.jit import kernel
from romnav.robot import g1
from romnav.safety.barrier import Barrier, free_run, sample

SLOWEST = 0.15  # m/s forward, below which the driver is not heading anywhere
NEAREST, LOOK_TIME = 0.5, 1.1  # m, and s of travel: a way must be free for their sum
BERTH = 0.08  # m of clearance that a way should keep
SWERVE, DETOUR = 0.6, 1.5  # rad: the widest turn aside, with the obstacle still far and with it close
TURN_TIME = 0.4  # s
_FINENESS = 0.05  # rad between the ways that are tried


@kernel
def steer_clear(
    barrier: Barrier, x: float, y: float, yaw: float, command: tuple[float, float, float]
) -> tuple[float, float, float]:
    """If the command's way is blocked and one close to it is free, a command for that one."""
    forward, left, yaw_rate = command
    if forward < SLOWEST:
        return command
    # A driver that turns hard knows where it is going, into a door perhaps, and will not hold this way for long.
    straightness = 1 - min(abs(yaw_rate), 1.0)
    reach, least = (
        NEAREST + LOOK_TIME * forward * (0.5 + straightness / 2),
        min(sample(barrier.clearance, x, y) - 0.02, BERTH),
    )
    meant = math.atan2(left, forward) + TURN_TIME * yaw_rate
    ahead = free_run(barrier, x, y, turn(1.0, 0.0, yaw + meant), reach, least)
    if ahead >= reach:
        return command
    widest = DETOUR if ahead < 0.3 else SWERVE
    # Try the side towards the present heading first, so that a swerve once begun is kept up.
    for attempt in range(2, 2 * int(widest / _FINENESS)):
        aside = attempt // 2 * math.copysign(_FINENESS, meant) * (1 if attempt % 2 else -1)
        if aside * yaw_rate < 0 and abs(aside) > widest * straightness:
            continue
        if free_run(barrier, x, y, turn(1.0, 0.0, yaw + meant + aside), reach, least) >= reach:
            bearing, speed = meant + aside, math.hypot(forward, left)
            return (
                speed * max(math.cos(bearing), 0.0),
                g1.within_limits(speed * math.sin(bearing), 1),
                g1.within_limits(yaw_rate + aside / TURN_TIME, 2),
            )
    return command
