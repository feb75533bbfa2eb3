"""An expert that follows the guide field to the goal. It has the map, so it teaches and is never deployed."""

import math
from typing import Any

import numpy as np

from romnav.core.frames import turn
from romnav.core.jit import helper
from romnav.robot import g1
from romnav.world.footing import CELL
from romnav.world.graph import separation, slide
from romnav.world.wavefront import KEEP_CLEAR, STRIDE, descend, slowness

NEAREST_LOOK, FARTHEST_LOOK = 0.5, 1.2  # m ahead: at an edge, and in the open
ROOM = 1.8  # m of open ground ahead, from which it turns at full speed
CRAMPED = 0.7  # m of it, below which it does not change its mind about a turn
TURN_GAIN = 2.0  # 1/s


@helper
def cost_to_go(pose: Any, nodes: np.ndarray, guide: np.ndarray) -> float:
    """The guide field between cell centres."""
    node, feet = nodes[pose.node], (pose.feet[0], pose.feet[1], np.float64(nodes[pose.node].position[2]))
    per_metre = slowness(node.clearance)
    cost = guide[pose.node] + per_metre * separation(node.position, feet)
    for beside in node.links:
        if beside >= 0:
            cost = min(cost, guide[beside] + per_metre * separation(nodes[beside].position, feet))
    return cost


@helper
def look_ahead(pose: Any, nodes: np.ndarray, guide: np.ndarray) -> tuple[float, float]:
    """The way to a point some distance down the guide field, in the heading frame.

    Near edges the point is closer, so that the straight line to it cuts no corner.
    """
    node = pose.node
    x = min(max(pose.feet[0], nodes[node].position[0] - STRIDE), nodes[node].position[0] + STRIDE)
    y = min(max(pose.feet[1], nodes[node].position[1] - STRIDE), nodes[node].position[1] + STRIDE)
    traced, reach = 0.0, FARTHEST_LOOK
    while traced < reach and guide[node] > 0:
        node, x, y = descend(nodes, guide, node, x, y)
        openness = min(nodes[node].clearance / KEEP_CLEAR, 1.0)
        traced, reach = traced + STRIDE, min(reach, NEAREST_LOOK + (FARTHEST_LOOK - NEAREST_LOOK) * openness)
    if guide[node] == 0:  # the goal
        x, y = np.float64(nodes[node].position[0]), np.float64(nodes[node].position[1])
    return turn(x - pose.feet[0], y - pose.feet[1], -pose.yaw)


@helper
def room_ahead(pose: Any, nodes: np.ndarray) -> float:
    """Metres of open ground straight ahead, up to ROOM."""
    node = pose.node
    x, y = np.float64(nodes[node].position[0]), np.float64(nodes[node].position[1])
    dx, dy = turn(1.5 * STRIDE, 0.0, pose.yaw)
    room = 0.0
    while room < ROOM and nodes[node].clearance > CELL / 2:
        node, x, y = slide(nodes, node, x, y, dx, dy)
        room += 1.5 * STRIDE
    return min(room, ROOM)


@helper
def expert_command(command: np.ndarray, way: np.ndarray, room: float, cost: float, last_turn: float) -> None:
    """Steer along `way`, in a manner that a learner without the map can copy.

    A learner that cannot tell where the route goes imitates the mean over all ways, and must not be left
    standing by that. So the expert turns in an arc where there is room, and holds to its last turn where not.
    """
    bearing = math.atan2(way[1], way[0])
    turning = last_turn if room < CRAMPED and abs(bearing) > math.pi / 2 else bearing
    arc_speed = min(max(room - 0.5, 0.0) / (ROOM - 0.5), max(cost - 1.5, 0.0) / 3, 1.0)
    wanted = (
        max(max(math.cos(bearing), 0.0) ** 3, arc_speed),
        0.5 * math.sin(bearing),
        math.copysign(TURN_GAIN * bearing, turning),
    )
    for axis in range(3):
        command[axis] = g1.within_limits(wanted[axis], axis)
