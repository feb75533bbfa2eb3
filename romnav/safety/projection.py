"""The safe velocity nearest to a wanted one: min ‖v − wanted‖² such that ∇h·v ≥ −α·h.

The constraint holds at the point where the robot would come to rest. A body that follows its command with a
first-order lag τ rests at p + τ·ṗ, and that point moves exactly as commanded.
"""

import math
from typing import NamedTuple

from romnav.core.frames import turn
from romnav.core.jit import helper, kernel
from romnav.robot import g1
from romnav.safety.barrier import Barrier, free_run, sample, slope
from romnav.safety.voxels import CELL, SIDE

ALPHA = 0.75  # 1/s
RATE = 2 * ALPHA  # since h = √u, the constraint is ∇u·v ≥ −2α·u
LAG = 0.5  # s: the walker's `stopping_lag`, with a margin
SWAY = 0.1  # m of berth for each m/s: a faster G1 strides and sways further
DRIFT = 0.15  # m/s by which the walker may miss its command: its `velocity_error`, with a margin
ESCAPE = 0.24  # m/s, the most that is asked to get out of an inflated obstacle. It is within the limits on every side.
GRAZE = 0.02  # m that a straight move may cut into an inflated obstacle's grid of corners
HOLD = 0.3  # s for which a command must not lead further in than that
_FLAT = 1e-6
Vector = tuple[float, float]


class Caution(NamedTuple):
    """The closing speed is at most braking·(room − berth) − drift."""

    braking: float  # 1/s
    berth: float  # m
    drift: float  # m/s


SPEED_UNKNOWN = Caution(0.3 / LAG, 0.0, 0.0)  # so gentle that a lag hardly overshoots


@helper
def constraint(barrier: Barrier, x: float, y: float, caution: Caution) -> tuple[Vector, float]:
    """A unit normal and a bound: v is safe if normal·v ≥ bound. With no gradient, the normal is zero."""
    clearance = sample(barrier.clearance, x, y)
    dx, dy = slope(barrier.potential if clearance > 0 else barrier.clearance, x, y)
    steepness = math.hypot(dx, dy)
    if steepness < _FLAT:
        return (0.0, 0.0), 0.0
    normal = dx / steepness, dy / steepness
    if clearance <= 0:
        return normal, min(caution.drift - RATE * clearance / steepness, ESCAPE)
    closing = RATE * sample(barrier.potential, x, y) / steepness
    # Around a thin obstacle u is flat until close by, and overstates the room to brake in. So the true room counts too.
    enough = min((closing + caution.drift) / caution.braking, SIDE * CELL)
    run = free_run(barrier, x, y, (-normal[0], -normal[1]), enough, caution.berth)
    return normal, caution.drift - caution.braking * run


@kernel
def project(wanted: Vector, normal: Vector, bound: float, limited: bool) -> Vector:
    """The nearest point of the half-plane normal·v ≥ bound; if `limited`, of its part within the body's limits."""
    nearest = wanted
    if limited:
        nearest = g1.within_limits(wanted[0], 0), g1.within_limits(wanted[1], 1)
    if normal[0] * nearest[0] + normal[1] * nearest[1] >= bound:
        return nearest
    # So the answer lies on the line bound·normal + s·tangent.
    tangent = -normal[1], normal[0]
    along = tangent[0] * wanted[0] + tangent[1] * wanted[1]
    for axis in range(2 if limited else 0):
        if abs(tangent[axis]) > _FLAT:
            low = (g1.COMMAND_LOW[axis] - bound * normal[axis]) / tangent[axis]
            high = (g1.COMMAND_HIGH[axis] - bound * normal[axis]) / tangent[axis]
            along = min(max(along, min(low, high)), max(low, high))
    return bound * normal[0] + along * tangent[0], bound * normal[1] + along * tangent[1]


@kernel
def safe_velocity(
    barrier: Barrier, x: float, y: float, wanted: Vector, yaw: float, limited: bool, caution: Caution
) -> Vector:
    """At the point (x, y), in the heading frame of `yaw`."""
    normal, bound = constraint(barrier, x, y, caution)
    clearance = sample(barrier.clearance, x, y)
    if clearance <= 0 and normal == (0.0, 0.0):
        return 0.0, 0.0  # no way out is better than another
    normal = turn(normal[0], normal[1], -yaw)
    forward, left = project(wanted, normal, bound, limited)
    # The constraint is local. Along a wall, it does not see the corner that a held command would reach.
    speed = math.hypot(forward, left)
    if speed < _FLAT:
        return forward, left
    run = free_run(
        barrier, x, y, turn(forward / speed, left / speed, yaw), speed * HOLD, min(clearance - 0.004, -GRAZE)
    )
    if run >= speed * HOLD:
        return forward, left
    kept = run / (speed * HOLD)
    return project((kept * forward, kept * left), normal, bound, limited)
