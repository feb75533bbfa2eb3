"""Commands for a walker in training, as restless as those of a navigation policy."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import wrap_angle, yaw_of
from romnav.core.jit import helper
from romnav.core.seeds import chance, uniform
from romnav.robot import g1

TICKS_PER_COMMAND = 10
LANE_CHANGES, U_TURNS = 0.12, 0.012  # chances per command, for a pilot that weaves
PILOT = np.dtype(
    [
        ("direction", "i8"),  # +1 up the flight, -1 down it, 0 roams with no goal
        ("length", "f8"),  # of the flight
        ("lane", "f8"),  # the y to steer for
        ("weave", "f8"),  # m: new lanes are drawn within this of the middle
        ("speed", "f8"),
        ("jitter", "f8"),  # share of each command's range
        ("detour_chance", "f8"),  # per command
        ("detour_left", "i8"),  # commands
        ("detour", "f8", 3),
    ],
    align=True,
)


@helper
def steer_along_lane(robot: Any, direction: int, lane: float, speed: float) -> tuple[float, float, float]:
    """The command that heads for the point of the lane one metre further on."""
    off_lane = lane - robot.position_w[1]
    error = wrap_angle(math.atan2(off_lane, float(direction)) - yaw_of(robot.quat))
    return speed * max(math.cos(error), 0.0) ** 2, 0.5 * off_lane * math.cos(yaw_of(robot.quat)), 2 * error


@helper
def has_finished(pilot: Any, robot: Any) -> bool:
    """Going down, it must walk on so far that a robot which only tumbles does not count."""
    x = robot.position_w[0]
    return (pilot.direction > 0 and x > pilot.length + 0.6) or (pilot.direction < 0 and x < -1.0)


@helper
def _start_detour(pilot: Any, stream: np.ndarray) -> None:
    pilot.detour_left = int(uniform(stream, 2, 9 if pilot.direction else 18))
    stop = chance(stream, 0.15)
    for axis in range(3):
        pure = stop or chance(stream, 0.3)  # leaves side-steps and turns on the spot
        wanted = 1.15 * uniform(stream, g1.COMMAND_LOW[axis], g1.COMMAND_HIGH[axis])  # often at a limit
        pilot.detour[axis] = 0.0 if pure else wanted


@helper
def next_command(command: np.ndarray, pilot: Any, robot: Any, stream: np.ndarray) -> None:
    if pilot.weave > 0 and chance(stream, LANE_CHANGES):
        pilot.lane = uniform(stream, -pilot.weave, pilot.weave)
    if pilot.weave > 0 and 0 < robot.position_w[0] < pilot.length + 0.3 and chance(stream, U_TURNS):
        pilot.direction = -pilot.direction
    if pilot.detour_left == 0 and chance(stream, pilot.detour_chance):
        _start_detour(pilot, stream)
    wanted = steer_along_lane(robot, pilot.direction, pilot.lane, pilot.speed)
    if pilot.detour_left > 0:
        pilot.detour_left -= 1
        wanted = pilot.detour[0], pilot.detour[1], pilot.detour[2]
    jitter = 0.0 if wanted == (0.0, 0.0, 0.0) else pilot.jitter
    for axis in range(3):
        span = g1.COMMAND_HIGH[axis] - g1.COMMAND_LOW[axis]
        command[axis] = g1.within_limits(wanted[axis] + uniform(stream, -jitter, jitter) * span, axis)
