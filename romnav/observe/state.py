"""What the navigation actor knows besides its images: the goal, its own motion and trail, and its last command."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import gravity_in, turn
from romnav.core.jit import helper
from romnav.observe.trail import PROBES, SECTORS, familiarity, recall_flights

PERIOD = 0.2  # s between commands
STATE = np.dtype(
    [
        ("goal_direction", "f4", 2),  # a unit vector in the heading frame
        ("goal_distance", "f4", 2),  # in the plan: logarithmic, and saturating nearby
        ("goal_height", "f4", 2),  # linear, and saturating at about one level
        ("velocity", "f4", 4),  # forward, left, up and yaw, as means over the last period
        ("gravity", "f4", 3),  # in the torso's frame
        ("command", "f4", 3),
        ("familiarity", "f4", len(PROBES)),
        ("flights", "f4", (SECTORS, 2)),
    ],
    align=True,
)


@helper
def observe_state(
    seen: Any,
    to_goal_w: Any,
    yaw: float,
    velocity: np.ndarray,
    torso_quat: np.ndarray,
    command: np.ndarray,
    trail: Any,
) -> None:
    ahead, left = turn(to_goal_w[0], to_goal_w[1], -yaw)
    distance = max(math.hypot(ahead, left), 1e-6)
    seen.goal_direction[0], seen.goal_direction[1] = ahead / distance, left / distance
    seen.goal_distance[0], seen.goal_distance[1] = math.log1p(distance) - 2, math.exp(-distance / 2)
    seen.goal_height[0], seen.goal_height[1] = to_goal_w[2] / 3, math.tanh(2 * to_goal_w[2])
    gravity = gravity_in(torso_quat)
    for axis in range(3):
        seen.gravity[axis], seen.command[axis] = gravity[axis], command[axis]
    for axis in range(4):
        seen.velocity[axis] = velocity[axis]
    for probe in range(len(PROBES)):
        seen.familiarity[probe] = familiarity(trail, -to_goal_w[2], probe)
    recall_flights(seen.flights, trail, -to_goal_w[2])
