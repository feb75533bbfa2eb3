"""The ray caster's CUDA kernel. A block draws one patch of an image, with a thread for each pixel.

First each thread bounds one shape, and lists it in shared memory if it can cover the patch. Then each tests its own
pixel against the list.
"""

import math
from typing import Any

import numpy as np
from numba import cuda

from romnav.core.device import Array, Device
from romnav.core.jit import helper
from romnav.sensors.fan import BAND, Fan, box_around, column_bounds, elevation_bounds, nearest_reach, sensor_axis
from romnav.world.geometry import Span, Triple, dot, local_point, span

PATCH = 32  # columns, of one band
THREADS = BAND * PATCH
_ORIGIN, _HALF, _AXES = 0, 1, 2  # rows of a listed shape's frame; the sensor's axes take three
_INDEX, _KIND, _FIRST, _COUNT = range(4)  # its whole numbers; the last two are of columns


def cast_on_gpu(device: Device, ranges: Array, hits: Array, fan: Fan, *others: Any) -> None:
    """With the arguments of the CPU's kernel."""
    patches = len(ranges), len(fan.band_limits), math.ceil(fan.columns / PATCH)
    device.run_blocks(_cast, patches, THREADS, ranges, hits, fan, *others)


@cuda.jit(fastmath=True)
def _cast(arguments: tuple[Any, ...]) -> None:
    ranges, hits, fan, shapes, extents, positions, rotations, (max_range, no_return) = arguments
    frames = cuda.shared.array((THREADS, 5, 3), np.float32)
    numbers = cuda.shared.array((THREADS, 4), np.int32)
    nears = cuda.shared.array(THREADS, np.float32)
    listed = cuda.shared.array(1, np.int32)
    image, band, leftmost, thread = cuda.blockIdx.x, cuda.blockIdx.y, cuda.blockIdx.z * PATCH, cuda.threadIdx.x
    row, column = band * BAND + thread % BAND, leftmost + thread // BAND
    pixel = (band * fan.columns + min(column, fan.columns - 1)) * BAND + thread % BAND
    ray, nearest, hit = (fan.x[pixel], fan.y[pixel], fan.z[pixel]), max_range, -1
    position, rotation = positions[image], rotations[image]

    for start in range(extents[image, 0], extents[image, 1], THREADS):
        if thread == 0:
            listed[0] = 0
        cuda.syncthreads()
        index = start + thread
        if index < extents[image, 1]:
            near, first, count = _bounds(fan, shapes[index], position, rotation, band)
            if near < max_range and _overlap(first, count, leftmost, PATCH, fan.columns):
                entry = cuda.atomic.add(listed, 0, 1)
                nears[entry] = near
                _note(frames[entry], numbers[entry], shapes[index], position, rotation, index, first, count)
        cuda.syncthreads()
        for entry in range(listed[0]):
            first, count, index = numbers[entry, _FIRST], numbers[entry, _COUNT], numbers[entry, _INDEX]
            if nears[entry] <= nearest and _overlap(first, count, column, 1, fan.columns):
                enter, leave = _span(frames[entry], numbers[entry, _KIND], ray)
                reached = enter if enter > 0 else leave
                closer = reached < nearest or (reached == nearest and index < hit)  # the list's order varies
                if enter <= leave and reached > 0 and closer:
                    nearest, hit = reached, index
        cuda.syncthreads()

    if row < fan.rows and column < fan.columns:
        ranges[image, row, column] = nearest if hit >= 0 else no_return
        if len(hits):
            hits[image, row, column] = hit


@helper
def _bounds(fan: Fan, shape: Any, position: np.ndarray, rotation: np.ndarray, band: int) -> tuple[float, int, int]:
    """How near the shape comes, and the run of columns that it can cover in the band."""
    origin, box = local_point(shape, position), box_around(shape)
    near = nearest_reach(origin, box)
    lowest, highest = elevation_bounds(origin, box, sensor_axis(shape, rotation, 2), near)
    if lowest > fan.band_limits[band, 1] or highest < fan.band_limits[band, 0]:
        return near, 0, 0
    first, count = column_bounds(fan, origin, box, sensor_axis(shape, rotation, 0), sensor_axis(shape, rotation, 1))
    return near, first, count


@helper
def _overlap(first: int, count: int, start: int, length: int, columns: int) -> bool:
    """Whether two runs of columns meet. The first may wrap round."""
    return (count > 0 and first < start + length and start < first + count) or start < first + count - columns


@helper
def _note(
    frame: np.ndarray,
    numbers: np.ndarray,
    shape: Any,
    position: np.ndarray,
    rotation: np.ndarray,
    index: int,
    first: int,
    count: int,
) -> None:
    numbers[_INDEX], numbers[_KIND], numbers[_FIRST], numbers[_COUNT] = index, shape.kind, first, count
    frame[_ORIGIN, 0], frame[_ORIGIN, 1], frame[_ORIGIN, 2] = local_point(shape, position)
    for axis in range(3):
        frame[_HALF, axis] = shape.half[axis]
        frame[_AXES, axis], frame[_AXES + 1, axis], frame[_AXES + 2, axis] = sensor_axis(shape, rotation, axis)


@helper
def _span(frame: np.ndarray, kind: int, ray: Triple) -> Span:
    origin = frame[_ORIGIN, 0], frame[_ORIGIN, 1], frame[_ORIGIN, 2]
    direction = dot(frame[_AXES], ray), dot(frame[_AXES + 1], ray), dot(frame[_AXES + 2], ray)
    return span(kind, frame[_HALF], origin, direction)
