"""What the navigation actor knows besides its images: the goal, its own motion and its last command."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import gravity_in, turn
from romnav.core.jit import helper

PERIOD = 0.2  # s between commands
WAKE_SECONDS = np.array([8.0, 30.0])
STATE = np.dtype(
    [
        ("goal_direction", "f4", 2),  # a unit vector in the heading frame
        ("goal_distance", "f4", 2),  # in the plan: logarithmic, and saturating nearby
        ("goal_height", "f4", 2),  # linear, and saturating at about one level
        ("velocity", "f4", 4),  # forward, left, up and yaw, as means over the last period
        ("gravity", "f4", 3),  # in the torso's frame
        ("command", "f4", 3),
        ("wake", "f4", (len(WAKE_SECONDS), 2)),
    ]
)


@helper
def extend_wake(wake: np.ndarray, velocity: np.ndarray) -> None:
    """A wake is a running mean of where the robot has been, in its heading frame, from its own velocity alone.

    With it, a policy can tell that it walks in circles without first learning to integrate.
    """
    for index in range(len(WAKE_SECONDS)):
        kept = 1 - PERIOD / WAKE_SECONDS[index]
        ahead, left = wake[index, 0] - velocity[0] * PERIOD, wake[index, 1] - velocity[1] * PERIOD
        wake[index, 0], wake[index, 1] = turn(kept * ahead, kept * left, -velocity[3] * PERIOD)


@helper
def observe_state(
    seen: Any,
    to_goal_w: Any,
    yaw: float,
    velocity: np.ndarray,
    torso_quat: np.ndarray,
    command: np.ndarray,
    wake: np.ndarray,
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
    for index in range(len(WAKE_SECONDS)):
        length = 1 + math.hypot(wake[index, 0], wake[index, 1]) / 2
        seen.wake[index, 0], seen.wake[index, 1] = wake[index, 0] / length, wake[index, 1] / length
