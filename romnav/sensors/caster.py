"""Range images of primitives, without a tree.

All rays of an image share an origin. So each shape is bounded to the columns and bands of rows that it can
cover, and tested against just those pixels, in a float32 loop that LLVM vectorises. Shapes are drawn from
near to far, so that hidden ones are skipped.
"""

from typing import Any

import numpy as np

from romnav.core.device import CPU, Array, Device
from romnav.core.jit import helper, kernel
from romnav.sensors.cuda_caster import cast_on_gpu
from romnav.sensors.fan import BAND, Fan, box_around, column_bounds, elevation_bounds, nearest_reach, sensor_axis
from romnav.world.geometry import FAR, ZERO, Triple, dot, local_point, span
from romnav.world.shapes import Kind

_SHELLS = 16  # of 1 m each, by which shapes are ordered


def cast(
    fan: Fan,
    shapes: Array,
    extents: Array,
    positions: Array,
    rotations: Array,
    max_range: float,
    no_return: float = 0.0,
    with_hits: bool = False,
    device: Device = CPU,
) -> tuple[Array, Array]:
    """Ranges [N, rows, columns], and if asked the index of the shape that each ray hit, or -1.

    Image `i` sees `shapes[extents[i, 0] : extents[i, 1]]`. Columns of `rotations[i]` are the sensor's axes.
    """
    ranges = device.empty((len(positions), fan.rows, fan.columns), np.float32)
    hits = device.empty((len(positions) * with_hits, fan.rows, fan.columns), np.int32)
    limits = np.float32(max_range), np.float32(no_return)
    if device.is_cuda:
        cast_on_gpu(device, ranges, hits, fan, shapes, extents, positions, rotations, limits)
    else:
        poses = np.ascontiguousarray(positions, np.float32), np.ascontiguousarray(rotations, np.float32)
        device.run(_cast, len(ranges), ranges, hits, fan, shapes, extents, *poses, limits, costly=True)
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
    limits: tuple[float, float],
) -> None:
    nearest, hit = np.empty(len(fan.x), np.float32), np.empty(len(fan.x), np.int32)
    max_range, no_return = limits
    nears, following = np.empty(len(shapes), np.float32), np.empty(len(shapes), np.int32)
    shells = np.empty(_SHELLS, np.int32)  # the heads of lists that `following` links
    for image in range(first, last):
        nearest[:], hit[:], shells[:] = max_range, -1, -1
        position, rotation = positions[image], rotations[image]
        for index in range(extents[image, 0], extents[image, 1]):
            nears[index] = _near(shapes[index], position)
            if nears[index] < max_range:
                shell = min(int(nears[index]), _SHELLS - 1)
                following[index], shells[shell] = shells[shell], index
        for head in shells:
            drawn = head
            while drawn >= 0:
                _draw(nearest, hit, fan, shapes[drawn], drawn, position, rotation, nears[drawn])
                drawn = following[drawn]

        for row in range(fan.rows):
            start = np.uint64(row // BAND * fan.columns * BAND + row % BAND)
            for column in range(fan.columns):
                pixel = start + np.uint64(column * BAND)
                ranges[image, row, column] = nearest[pixel] if hit[pixel] >= 0 else no_return
                if len(hits):
                    hits[image, row, column] = hit[pixel]


@helper
def _near(shape: Any, position: np.ndarray) -> float:
    return nearest_reach(local_point(shape, position), box_around(shape))


@helper
def _draw(
    nearest: np.ndarray,
    hit: np.ndarray,
    fan: Fan,
    shape: Any,
    index: Any,
    position: np.ndarray,
    rotation: np.ndarray,
    near: float,
) -> None:
    origin, box = local_point(shape, position), box_around(shape)
    up = sensor_axis(shape, rotation, 2)
    lowest, highest = elevation_bounds(origin, box, up, near)
    if lowest > fan.band_limits[0, 1] or highest < fan.band_limits[-1, 0]:
        return
    forward, left = sensor_axis(shape, rotation, 0), sensor_axis(shape, rotation, 1)
    first, count = column_bounds(fan, origin, box, forward, left)
    wrapped = max(first + count - fan.columns, 0)
    half = shape.half[0], shape.half[1], shape.half[2]
    axes = (forward[0], left[0], up[0]), (forward[1], left[1], up[1]), (forward[2], left[2], up[2])
    for band in range(len(fan.band_limits) if count else 0):
        if lowest > fan.band_limits[band, 1] or highest < fan.band_limits[band, 0]:
            continue
        for part in range(2 if wrapped else 1):
            start = (band * fan.columns + (0 if part else first)) * BAND
            pixels = _unhidden(nearest, start, start + (wrapped if part else count - wrapped) * BAND, near)
            if pixels[0] == pixels[1]:
                continue
            # A constant kind gives each loop a body with no branch.
            if shape.kind == Kind.BOX:
                _test_pixels(nearest, hit, fan, pixels, Kind.BOX.value, half, origin, axes, index)
            elif shape.kind == Kind.CYLINDER:
                _test_pixels(nearest, hit, fan, pixels, Kind.CYLINDER.value, half, origin, axes, index)
            else:
                _test_pixels(nearest, hit, fan, pixels, Kind.CAPSULE.value, half, origin, axes, index)


@helper
def _unhidden(nearest: np.ndarray, start: int, stop: int, near: float) -> tuple[int, int]:
    """The run of pixels, or an empty one if all of them already show something within `near`."""
    farther = np.int32(0)
    for pixel in range(np.uint64(start), np.uint64(stop)):
        farther = np.int32(farther | np.int32(nearest[pixel] > near))
    return start, stop if farther else start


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
