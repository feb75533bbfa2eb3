"""Range images of primitives, without a tree.

All rays of an image share an origin. So each shape is bounded to the columns and bands of rows that it can
cover, and tested against just those pixels, in a float32 loop that LLVM vectorises.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from romnav.core.jit import helper, in_parallel, kernel
from romnav.world.geometry import FAR, ZERO, Triple, dot, into_frame, local_point, span
from romnav.world.shapes import Kind

BAND = 8  # rows: one AVX2 register of float32
_BINS = 4096  # of azimuth, in the table that finds columns
_SLACK: Any = np.float32(3e-3)  # rad; covers the error of `_azimuth`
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
    """`directions` [rows, columns, 3] are unit vectors. Rows run from the highest z down; each column has one azimuth, falling."""
    rows, columns, _ = directions.shape
    padded = np.pad(directions, ((0, -rows % BAND), (0, 0), (0, 0)), "edge").astype(np.float32)
    banded = padded.reshape(-1, BAND, columns, 3).transpose(3, 0, 2, 1).reshape(3, -1, columns * BAND)
    rightward = -np.arctan2(directions[0, :, 1], directions[0, :, 0])
    edges = np.linspace(-2 * np.pi, 2 * np.pi, 2 * _BINS + 1)
    before = np.searchsorted(np.concatenate([rightward + turn for turn in (-2 * np.pi, 0, 2 * np.pi)]), edges)
    limits = np.stack([banded[2].min(axis=1), banded[2].max(axis=1)], axis=1)
    x, y, z = (np.ascontiguousarray(part).ravel() for part in banded)
    return Fan(x, y, z, limits, before.astype(np.int32), rows, columns)


def cast(
    fan: Fan,
    shapes: np.ndarray,
    extents: np.ndarray,
    positions: np.ndarray,
    rotations: np.ndarray,
    max_range: float,
    no_return: float = 0.0,
    with_hits: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Ranges [N, rows, columns], and if asked the index of the shape that each ray hit, or -1.

    Image `i` sees `shapes[extents[i, 0] : extents[i, 1]]`. Columns of `rotations[i]` are the sensor's axes.
    """
    ranges = np.empty((len(positions), fan.rows, fan.columns), np.float32)
    hits = np.empty((len(positions) * with_hits, fan.rows, fan.columns), np.int32)
    poses = np.ascontiguousarray(positions, np.float32), np.ascontiguousarray(rotations, np.float32)
    limits = np.array([max_range, no_return], np.float32)
    in_parallel(_cast, len(ranges), ranges, hits, fan, shapes, extents, *poses, limits)
    return ranges, hits


@kernel
def _cast(
    first: int,
    last: int,
    ranges: np.ndarray,
    hits: np.ndarray,
    fan: Fan,
    shapes: np.ndarray,
    extents: np.ndarray,
    positions: np.ndarray,
    rotations: np.ndarray,
    limits: np.ndarray,
) -> None:
    nearest, hit = np.empty(len(fan.x), np.float32), np.empty(len(fan.x), np.int32)
    max_range, no_return = limits[0], limits[1]
    for image in range(first, last):
        nearest[:], hit[:] = max_range, -1
        for index in range(extents[image, 0], extents[image, 1]):
            _draw(nearest, hit, fan, shapes[index], index, positions[image], rotations[image], max_range)
        for row in range(fan.rows):
            start = np.uint64(row // BAND * fan.columns * BAND + row % BAND)
            for column in range(fan.columns):
                pixel = start + np.uint64(column * BAND)
                ranges[image, row, column] = nearest[pixel] if hit[pixel] >= 0 else no_return
                if len(hits):
                    hits[image, row, column] = hit[pixel]


@helper
def _draw(
    nearest: np.ndarray,
    hit: np.ndarray,
    fan: Fan,
    shape: Any,
    index: int,
    position: np.ndarray,
    rotation: np.ndarray,
    max_range: float,
) -> None:
    origin = local_point(shape, position)
    half = shape.half[0], shape.half[1], shape.half[2]
    box = half[0], half[1], half[2] + (half[0] if shape.kind == Kind.CAPSULE else ZERO)
    gap = (
        max(abs(origin[0]) - box[0], ZERO),
        max(abs(origin[1]) - box[1], ZERO),
        max(abs(origin[2]) - box[2], ZERO),
    )
    near = math.sqrt(dot(gap, gap))
    if near >= max_range:
        return
    # The sensor's axes in the shape's frame. Each gives one of a point's coordinates in the sensor's frame.
    forward = into_frame(shape.rotation, (rotation[0, 0], rotation[1, 0], rotation[2, 0]))
    left = into_frame(shape.rotation, (rotation[0, 1], rotation[1, 1], rotation[2, 1]))
    up = into_frame(shape.rotation, (rotation[0, 2], rotation[1, 2], rotation[2, 2]))
    lowest, highest = _elevation_bounds(origin, box, up, near)
    if lowest > fan.band_limits[0, 1] or highest < fan.band_limits[-1, 0]:
        return
    first, count = _column_bounds(fan, origin, box, forward, left)
    wrapped = max(first + count - fan.columns, 0)
    axes = (forward[0], left[0], up[0]), (forward[1], left[1], up[1]), (forward[2], left[2], up[2])
    for band in range(len(fan.band_limits) if count else 0):
        if lowest <= fan.band_limits[band, 1] and highest >= fan.band_limits[band, 0]:
            for part in range(2 if wrapped else 1):
                start = (band * fan.columns + (0 if part else first)) * BAND
                pixels = start, start + (wrapped if part else count - wrapped) * BAND
                # A constant kind gives each loop a body with no branch.
                if shape.kind == Kind.BOX:
                    _test_pixels(nearest, hit, fan, pixels, Kind.BOX.value, half, origin, axes, index)
                elif shape.kind == Kind.CYLINDER:
                    _test_pixels(nearest, hit, fan, pixels, Kind.CYLINDER.value, half, origin, axes, index)
                else:
                    _test_pixels(nearest, hit, fan, pixels, Kind.CAPSULE.value, half, origin, axes, index)


@helper
def _test_pixels(
    nearest: np.ndarray,
    hit: np.ndarray,
    fan: Fan,
    pixels: tuple[int, int],
    kind: int,
    half: Triple,
    origin: Triple,
    axes: tuple[Triple, Triple, Triple],
    index: int,
) -> None:
    for pixel in range(np.uint64(pixels[0]), np.uint64(pixels[1])):  # unsigned: no wrap-around to check
        ray = fan.x[pixel], fan.y[pixel], fan.z[pixel]
        enter, leave = span(kind, half, origin, (dot(axes[0], ray), dot(axes[1], ray), dot(axes[2], ray)))
        reached = enter if enter > ZERO else leave
        closer = (enter <= leave) & (reached > ZERO) & (reached < nearest[pixel])
        nearest[pixel] = min(reached if closer else FAR, nearest[pixel])
        hit[pixel] += (np.int32(index) - hit[pixel]) & -np.int32(closer)


@helper
def _elevation_bounds(origin: Triple, box: Triple, up: Triple, near: float) -> tuple[float, float]:
    """Bounds on the z part of any unit ray that meets the box."""
    reach = abs(origin[0]) + box[0], abs(origin[1]) + box[1], abs(origin[2]) + box[2]
    far, near = math.sqrt(dot(reach, reach)), max(near, _SLACK * _SLACK)
    middle, spread = -dot(origin, up), dot(box, (abs(up[0]), abs(up[1]), abs(up[2])))
    bottom, top = middle - spread, middle + spread
    return bottom / (near if bottom < 0 else far) - _SLACK, top / (near if top > 0 else far) + _SLACK


@helper
def _column_bounds(fan: Fan, origin: Triple, box: Triple, forward: Triple, left: Triple) -> tuple[int, int]:
    """The first column that the box can cover, and how many; they may wrap round."""
    x, y = -dot(origin, forward), -dot(origin, left)
    # Measure the corners' azimuths from the centre's, so that they do not straddle ±π.
    along = x * forward[0] + y * left[0], x * forward[1] + y * left[1], x * forward[2] + y * left[2]
    across = x * left[0] - y * forward[0], x * left[1] - y * forward[1], x * left[2] - y * forward[2]
    leftmost = rightmost = ZERO
    for corner in range(8):
        offset = _SIGNS[0, corner] * box[0], _SIGNS[1, corner] * box[1], _SIGNS[2, corner] * box[2]
        azimuth = _azimuth(x * x + y * y + dot(offset, along), dot(offset, across))
        leftmost, rightmost = max(leftmost, azimuth), min(rightmost, azimuth)
    if (
        leftmost - rightmost > _PI - _SLACK or abs(x) + abs(y) < _SLACK
    ):  # the box surrounds the sensor's z axis
        return 0, fan.columns
    centre, per_radian = _azimuth(x, y), _BINS / (2 * math.pi)
    first = fan.columns_before[max(int(_BINS - (centre + leftmost + _SLACK) * per_radian), 0)]
    last = fan.columns_before[min(int(_BINS - (centre + rightmost - _SLACK) * per_radian) + 1, 2 * _BINS)]
    count = min(last - first, fan.columns)
    while first >= fan.columns:
        first -= fan.columns
    return first, count


_SIGNS = np.float32([[1 - 2 * (corner >> axis & 1) for corner in range(8)] for axis in range(3)])


@helper
def _azimuth(x: float, y: float) -> float:
    """atan2(y, x) to 7e-4 rad, without a call or a branch."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y), np.float32(1e-30))
    square = ratio * ratio
    angle = ratio * (np.float32(0.995354) + square * (np.float32(-0.288679) + square * np.float32(0.079331)))
    angle = _HALF_PI - angle if abs(y) > abs(x) else angle
    angle = _PI - angle if x < 0 else angle
    return -angle if y < 0 else angle
