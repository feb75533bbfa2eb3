"""An image's rays, and cheap bounds on those that can meet a box.

In the bounds, `origin` is the sensor's position and `forward`, `left` and `up` its axes, all in the box's frame.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from romnav.core.jit import helper
from romnav.world.geometry import ZERO, Triple, dot, into_frame
from romnav.world.shapes import Kind

BAND = 8  # rows: one AVX2 register of float32
_BINS = 4096  # of azimuth, in the table that finds columns
_CORNERS = np.array([[1 - 2 * (corner >> axis & 1) for corner in range(8)] for axis in range(3)], np.float32)
_SLACK: Any = np.float32(3e-3)  # rad; covers the error of `_azimuth`
_ARCTAN = np.array([0.995354, -0.288679, 0.079331], np.float32)  # of x, x³ and x⁵
_SMALLEST: Any = np.float32(1e-30)
_PI: Any = np.float32(math.pi)
_HALF_PI: Any = np.float32(math.pi / 2)


class Fan(NamedTuple):
    """The rays of an image, ordered [band, column, row in band] so that a run of columns is contiguous."""

    x: np.ndarray
    y: np.ndarray
    z: np.ndarray
    band_limits: np.ndarray  # [bands, 2]: the lowest and highest z
    columns_before: np.ndarray  # how many columns lie left of each bin of azimuth, over two turns
    rows: int
    columns: int


def make_fan(directions: np.ndarray) -> Fan:
    """`directions` [rows, columns, 3] are unit vectors.

    Rows run from the highest z down. Each column has one azimuth, which falls from left to right.
    """
    rows, columns, _ = directions.shape
    padded = np.pad(directions, ((0, -rows % BAND), (0, 0), (0, 0)), "edge").astype(np.float32)
    banded = padded.reshape(-1, BAND, columns, 3).transpose(3, 0, 2, 1).reshape(3, -1, columns * BAND)
    rightward = -np.arctan2(directions[0, :, 1], directions[0, :, 0])
    edges = np.linspace(-2 * np.pi, 2 * np.pi, 2 * _BINS + 1)
    before = np.searchsorted(np.concatenate([rightward + turn for turn in (-2 * np.pi, 0, 2 * np.pi)]), edges)
    limits = np.stack([banded[2].min(axis=1), banded[2].max(axis=1)], axis=1)
    x, y, z = (np.ascontiguousarray(part).ravel() for part in banded)
    return Fan(x, y, z, limits, before.astype(np.int32), rows, columns)


@helper
def box_around(shape: Any) -> Triple:
    return (shape.half[0], shape.half[1], shape.half[2] + (shape.half[0] if shape.kind == Kind.CAPSULE else ZERO))


@helper
def sensor_axis(shape: Any, rotation: np.ndarray, axis: int) -> Triple:
    """In the shape's frame."""
    return into_frame(shape.rotation, (rotation[0, axis], rotation[1, axis], rotation[2, axis]))


@helper
def nearest_reach(origin: Triple, box: Triple) -> float:
    gap = (max(abs(origin[0]) - box[0], ZERO), max(abs(origin[1]) - box[1], ZERO), max(abs(origin[2]) - box[2], ZERO))
    return math.sqrt(dot(gap, gap))


@helper
def _extent(box: Triple, axis: Triple) -> float:
    return dot(box, (abs(axis[0]), abs(axis[1]), abs(axis[2])))


@helper
def elevation_bounds(origin: Triple, box: Triple, up: Triple, near: float) -> tuple[float, float]:
    """Bounds on the z part of any unit ray that meets the box."""
    reach = abs(origin[0]) + box[0], abs(origin[1]) + box[1], abs(origin[2]) + box[2]
    far, near = math.sqrt(dot(reach, reach)), max(near, _SLACK * _SLACK)
    middle, spread = -dot(origin, up), _extent(box, up)
    bottom, top = middle - spread, middle + spread
    return bottom / (near if bottom < 0 else far) - _SLACK, top / (near if top > 0 else far) + _SLACK


@helper
def column_bounds(fan: Fan, origin: Triple, box: Triple, forward: Triple, left: Triple) -> tuple[int, int]:
    """The first column that the box can cover, and how many; they may wrap round."""
    x, y = -dot(origin, forward), -dot(origin, left)
    # Measure azimuths from that of the box's centre, so that they do not straddle ±π.
    along = x * forward[0] + y * left[0], x * forward[1] + y * left[1], x * forward[2] + y * left[2]
    across = x * left[0] - y * forward[0], x * left[1] - y * forward[1], x * left[2] - y * forward[2]
    square, depth = x * x + y * y, _extent(box, along)
    if 4 * depth < square:  # far away for its size, so one symmetric bound is nearly as tight
        leftmost = _azimuth(square - depth, _extent(box, across))
        rightmost = -leftmost
    else:
        leftmost = rightmost = ZERO
        for corner in range(8):
            offset = _CORNERS[0, corner] * box[0], _CORNERS[1, corner] * box[1], _CORNERS[2, corner] * box[2]
            azimuth = _azimuth(square + dot(offset, along), dot(offset, across))
            leftmost, rightmost = max(leftmost, azimuth), min(rightmost, azimuth)
    surrounds_the_axis = leftmost - rightmost > _PI - _SLACK or square < _SLACK
    if surrounds_the_axis:
        return 0, fan.columns
    centre, per_radian = _azimuth(x, y), _BINS / (2 * math.pi)
    first = fan.columns_before[max(int(_BINS - (centre + leftmost + _SLACK) * per_radian), 0)]
    last = fan.columns_before[min(int(_BINS - (centre + rightmost - _SLACK) * per_radian) + 1, 2 * _BINS)]
    count = min(last - first, fan.columns)
    while first >= fan.columns:
        first -= fan.columns
    return first, count


@helper
def _azimuth(x: float, y: float) -> float:
    """atan2(y, x) to 7e-4 rad, without a call or a branch."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y), _SMALLEST)
    square = ratio * ratio
    angle = ratio * (_ARCTAN[0] + square * (_ARCTAN[1] + square * _ARCTAN[2]))
    angle = _HALF_PI - angle if abs(y) > abs(x) else angle
    angle = _PI - angle if x < 0 else angle
    return -angle if y < 0 else angle
