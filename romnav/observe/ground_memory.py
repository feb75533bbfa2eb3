"""What the waist camera has seen of the ground, kept in the frame of the leg odometry.

The grid wraps round, and a cell knows which place it holds. So the memory follows the robot, and nothing is copied.
"""

import math
from typing import Any

import numpy as np

from romnav.core.frames import into_world, turn, yaw_of
from romnav.core.jit import helper, kernel
from romnav.observe import waist
from romnav.observe.levelling import LEVELLING, level
from romnav.observe.survey import COLUMNS, HEIGHT_LIMIT, ROWS, cell_centre

PITCH, SIDE = 0.03, 96  # m, and cells
REACH = 1.85  # m in the plan, past which points are dropped
KEPT_FRAMES = 25  # for which a cell is believed. Older ones may be of another storey.
LAYERS = ("sureness", "height", "roughness", "colour_sureness", "hazard", "peak_hazard")  # that `recall` gives
_FADE, _PEAK_FADE = 0.65, 0.9  # of a cell's past, when a new frame sees it
_PLANAR = 0.05  # m
_LIMB_MARGIN = 0.075  # m; it covers a misaligned camera
_PLACE = np.dtype(
    [
        ("place", "i4", 2),
        ("frame", "i4"),  # that last saw it
        ("weight", "f4"),
        ("height", "f4"),  # the mean
        ("scatter", "f4"),  # the weighted sum of squared deviations from it
        ("colour_weight", "f4"),
        ("hazard", "f4"),  # weighted sums, as is the next
        ("peak", "f4"),
    ]
)
MEMORY = np.dtype(
    [
        ("frame", "i8"),
        ("oldest", "i8"),  # frame that is still believed
        ("sunk", "f8"),  # m by which the odometry's height has drifted below the cells'
        ("levelling", LEVELLING),
        ("cells", _PLACE, (SIDE, SIDE)),
    ],
    align=True,
)


@kernel
def forget(memories: np.ndarray, which: np.ndarray) -> None:
    for i in which:
        memories[i].frame += 1
        memories[i].oldest = memories[i].frame
        memories[i].levelling.tilt[:] = memories[i].levelling.certainty[:] = 0


@kernel
def remember(
    first: int,
    last: int,
    which: np.ndarray,
    memories: np.ndarray,
    robots: np.ndarray,
    ranges: np.ndarray,
    hazards: np.ndarray,
    rays: np.ndarray,
    kept_frames: int,
) -> None:
    """Add a frame for each of `which`: the robot's believed STATE when it was taken, and each colour pixel's hazard."""
    points, limbs = np.empty((*waist.DEPTH_SHAPE, 3)), np.empty((len(waist.LIMB_RADII), 2, 3))
    weights = np.empty(waist.DEPTH_SHAPE)
    for i in which[first:last]:
        memory, robot = memories[i], robots[i]
        memory.frame += 1
        memory.oldest = max(memory.oldest, memory.frame + 1 - kept_frames)
        cos, sin = turn(1.0, 0.0, yaw_of(robot.quat))
        _unproject(points, ranges[i], rays, robot.quat, cos, sin)
        level(points, ranges[i], memory.levelling)
        waist.place_limbs(limbs, robot)
        _place(points, weights, ranges[i], robot, limbs, cos, sin)
        memory.sunk += _sinking(memory, points, weights)
        for row, column in np.ndindex(waist.DEPTH_SHAPE):
            if weights[row, column]:
                point, pixel = points[row, column], (row - waist.COLOUR_CORNER[0], column - waist.COLOUR_CORNER[1])
                coloured = 0 <= pixel[0] < hazards.shape[1] and 0 <= pixel[1] < hazards.shape[2]
                hazard = hazards[i, pixel[0], pixel[1]] if coloured else -1.0
                _add(memory, point[0], point[1], point[2] + memory.sunk, weights[row, column], hazard)


@helper
def _place(
    points: np.ndarray, weights: np.ndarray, ranges: np.ndarray, robot: Any, limbs: np.ndarray, cos: float, sin: float
) -> None:
    """Move points into the odometry's frame. Near ones weigh most; far ones and the robot's own weigh nothing."""
    camera = into_world(robot.quat, waist.OFFSET)
    for row in range(ranges.shape[0]):
        for column in range(ranges.shape[1]):
            point, reach = points[row, column], ranges[row, column]
            ahead, aside = point[0], point[1]
            point[0] = x = robot.position_w[0] + camera[0] + cos * ahead - sin * aside
            point[1] = y = robot.position_w[1] + camera[1] + sin * ahead + cos * aside
            point[2] = z = robot.position_w[2] + camera[2] + point[2]
            own = ahead < 0.65 and abs(aside) < 0.45 and _on_a_limb(limbs, x, y, z)
            weights[row, column] = (reach > 0 and ahead**2 + aside**2 < REACH**2 and not own) / max(reach, 0.8) ** 4


@helper
def _sinking(memory: Any, points: np.ndarray, weights: np.ndarray) -> float:
    """How much lower than before a new frame shows the same ground: a mean that passes over edges."""
    total, pull = 1.0, 0.0
    for row in range(0, weights.shape[0], 2):
        for column in range(0, weights.shape[1], 2):
            point = points[row, column]
            i, j = math.floor(point[0] / PITCH), math.floor(point[1] / PITCH)
            if weights[row, column] and _holds(memory, i, j):
                lower = memory.cells[i % SIDE, j % SIDE].height - point[2] - memory.sunk
                trust = weights[row, column] / (1 + (lower / 0.04) ** 2) ** 2
                total, pull = total + trust, pull + trust * lower
    return pull / total


@helper
def _smoothed(ranges: np.ndarray, row: int, column: int) -> float:
    """The mean with each pair of opposite neighbours that lies on one plane with the pixel, so that edges stay."""
    own = total = ranges[row, column]
    count = 1
    if own > 0 and 0 < row < ranges.shape[0] - 1 and 0 < column < ranges.shape[1] - 1:
        for down, right in ((0, 1), (1, -1), (1, 0), (1, 1)):
            pair = ranges[row + down, column + right] + ranges[row - down, column - right]
            planar = abs(pair / 2 - own) < _PLANAR
            total, count = total + planar * pair, count + 2 * planar
    return total / count


@helper
def _unproject(
    points: np.ndarray, ranges: np.ndarray, rays: np.ndarray, quat: np.ndarray, cos: float, sin: float
) -> None:
    """Points from the camera, in a level frame with the robot's heading. `rays` are in the pelvis's frame."""
    for row in range(ranges.shape[0]):
        for column in range(ranges.shape[1]):
            x, y, z = into_world(quat, rays[row, column])
            point, reach = points[row, column], _smoothed(ranges, row, column)
            point[0], point[1], point[2] = reach * (cos * x + sin * y), reach * (cos * y - sin * x), reach * z


@helper
def _on_a_limb(limbs: np.ndarray, x: float, y: float, z: float) -> bool:
    for limb, (start, end) in enumerate(zip(limbs[:, 0], limbs[:, 1])):  # noqa: B905
        a, b, c = end[0] - start[0], end[1] - start[1], end[2] - start[2]
        u, v, w = x - start[0], y - start[1], z - start[2]
        along = min(max((a * u + b * v + c * w) / (a * a + b * b + c * c), 0.0), 1.0)
        reach = waist.LIMB_RADII[limb] + _LIMB_MARGIN
        if (u - along * a) ** 2 + (v - along * b) ** 2 + (w - along * c) ** 2 < reach**2:
            return True
    return False


@helper
def _holds(memory: Any, row: int, column: int) -> bool:
    """Whether it has a recent view of that place."""
    cell = memory.cells[row % SIDE, column % SIDE]
    return cell.place[0] == row and cell.place[1] == column and cell.frame >= memory.oldest


@helper
def _add(memory: Any, x: float, y: float, z: float, weight: float, hazard: float) -> None:
    row, column = math.floor(x / PITCH), math.floor(y / PITCH)
    cell, known = memory.cells[row % SIDE, column % SIDE], _holds(memory, row, column)
    if not known or cell.frame < memory.frame:
        cell.place[0], cell.place[1], cell.frame = row, column, memory.frame
        cell.weight, cell.scatter = known * _FADE * cell.weight, known * _FADE * cell.scatter
        fade, peak_fade = (_FADE, _PEAK_FADE) if hazard >= 0 else (1.0, 1.0)
        cell.colour_weight, cell.hazard = known * fade * cell.colour_weight, known * fade * cell.hazard
        cell.peak *= known * peak_fade
    cell.weight += weight
    deviation = z - cell.height
    cell.height += deviation * weight / cell.weight
    cell.scatter += weight * deviation * (z - cell.height)
    if hazard >= 0:
        cell.colour_weight += weight
        cell.hazard += weight * hazard
        cell.peak = max(cell.peak, hazard)


@kernel
def recall(
    first: int, last: int, layers: np.ndarray, which: np.ndarray, memories: np.ndarray, anchors: np.ndarray
) -> None:
    """Fill `layers` [len(which), ROWS, COLUMNS, LAYERS] in the frames of the surveys at `anchors`."""
    for index in range(first, last):
        memory, anchor = memories[which[index]], anchors[index]
        cos, sin = turn(1.0, 0.0, anchor.yaw)
        for row, column in np.ndindex(ROWS, COLUMNS):
            x, y = cell_centre(anchor, cos, sin, row, column)
            _recall(layers[index, row, column], memory, x, y, anchor.position[2] + memory.sunk)


@helper
def _recall(layers: np.ndarray, memory: Any, x: float, y: float, base: float) -> None:
    weight = heights = squares = colour_weight = hazard = peak = 0.0
    for dx in (-0.011, 0.011):
        for dy in (-0.011, 0.011):
            row, column = math.floor((x + dx) / PITCH), math.floor((y + dy) / PITCH)
            if _holds(memory, row, column):
                cell = memory.cells[row % SIDE, column % SIDE]
                height = min(max(cell.height - base, -HEIGHT_LIMIT), HEIGHT_LIMIT)
                weight, heights = weight + cell.weight, heights + cell.weight * height
                squares += cell.scatter + cell.weight * height**2
                colour_weight, hazard, peak = colour_weight + cell.colour_weight, hazard + cell.hazard, peak + cell.peak
    mean = heights / (weight + 1e-9)
    layers[0], layers[1], layers[3] = _sureness(weight), mean, _sureness(colour_weight)
    layers[2] = min(math.sqrt(max(squares / (weight + 1e-9) - mean**2, 0.0)), 0.2)
    layers[4], layers[5] = hazard / (colour_weight + 1e-9), peak / 4


@helper
def _sureness(weight: float) -> float:
    return 0.3 + 0.2 * math.log1p(weight) if weight else 0.0
