"""The ground around the robot, mapped afresh at each footstep: heights, and how far hazards cover each cell.

A survey's frame has the heading and the planar position that the pelvis had then, and the standing sole's height.
Rows run forward and columns run left.
"""

import math
from typing import Any

import numpy as np

from romnav.core.frames import turn, wrap_angle, yaw_of
from romnav.core.jit import helper

CELL, ROWS, COLUMNS = 0.04, 56, 48  # m
BEHIND, RIGHT = 12 * CELL, (COLUMNS - 1) / 2 * CELL  # m from the origin to the first row and the first column
HEIGHT, HAZARD = 0, 1  # layers
HEIGHT_LIMIT = 0.85  # m up or down
SOLE_MIDDLE = 0.042  # m ahead of the ankle

ANCHOR = np.dtype([("position", "f8", 3), ("yaw", "f8")])  # of a survey, in the frame of a robot's STATE
STANCE = np.dtype(  # a robot in a survey's frame
    [
        ("pelvis", "f8", 3),
        ("velocity", "f8", 3),
        ("yaw", "f8"),
        ("sole", "f8", (2, 3)),  # the middles
        ("sole_velocity", "f8", (2, 3)),
        ("sole_yaw", "f8", 2),
    ]
)


@helper
def drop_anchor(anchor: Any, robot: Any, standing: int) -> None:
    anchor.position[0], anchor.position[1] = robot.position_w[0], robot.position_w[1]
    anchor.position[2], anchor.yaw = robot.sole_position_w[standing, 2], yaw_of(robot.quat)


@helper
def _turned(into: np.ndarray, vector: np.ndarray, origin: Any, cos: float, sin: float) -> None:
    x, y = vector[0] - origin[0], vector[1] - origin[1]
    into[0], into[1], into[2] = cos * x + sin * y, cos * y - sin * x, vector[2] - origin[2]


@helper
def locate(stance: Any, robot: Any, anchor: Any) -> None:
    cos, sin = turn(1.0, 0.0, anchor.yaw)
    _turned(stance.pelvis, robot.position_w, anchor.position, cos, sin)
    _turned(stance.velocity, robot.velocity_w, (0.0, 0.0, 0.0), cos, sin)
    stance.yaw = wrap_angle(yaw_of(robot.quat) - anchor.yaw)
    for foot in range(2):
        _turned(stance.sole[foot], robot.sole_position_w[foot], anchor.position, cos, sin)
        _turned(stance.sole_velocity[foot], robot.sole_velocity_w[foot], (0.0, 0.0, 0.0), cos, sin)
        stance.sole_yaw[foot] = yaw = wrap_angle(yaw_of(robot.sole_quat[foot]) - anchor.yaw)
        stance.sole[foot, 0] += SOLE_MIDDLE * math.cos(yaw)
        stance.sole[foot, 1] += SOLE_MIDDLE * math.sin(yaw)


@helper
def cell_centre(anchor: Any, cos: float, sin: float, row: int, column: int) -> tuple[float, float]:
    """In the anchor's frame. `cos` and `sin` are of its yaw."""
    x, y = row * CELL - BEHIND, column * CELL - RIGHT
    return anchor.position[0] + cos * x - sin * y, anchor.position[1] + sin * x + cos * y


@helper
def _among_cells(x: float, y: float) -> tuple[float, float]:
    return min(max((x + BEHIND) / CELL, 0.0), ROWS - 1.001), min(max((y + RIGHT) / CELL, 0.0), COLUMNS - 1.001)


@helper
def nearest(layer: np.ndarray, x: float, y: float) -> float:
    row, column = _among_cells(x, y)
    return layer[np.uint64(row + 0.5), np.uint64(column + 0.5)]


@helper
def blended(layer: np.ndarray, x: float, y: float) -> float:
    """Between the four nearest cells. Past its edges, a layer goes on as it ends."""
    row, column = _among_cells(x, y)
    i, j, one = np.uint64(row), np.uint64(column), np.uint64(1)
    near = layer[i, j] + (column - j) * (layer[i, j + one] - layer[i, j])
    far = layer[i + one, j] + (column - j) * (layer[i + one, j + one] - layer[i + one, j])
    return near + (row - i) * (far - near)
