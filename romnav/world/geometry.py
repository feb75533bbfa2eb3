"""Lines and points against one shape. Arguments are in the shape's own frame, unless named `_w`.

A span is the pair (enter, leave) of distances along the line `origin + t·direction`, with a unit direction.
The line misses when enter > leave. Constants are float32, so that float32 callers vectorise at full width.
"""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper
from romnav.world.shapes import Kind

FAR: Any = np.float32(1e9)  # stands in for infinity, which compiled code may not use
ZERO: Any = np.float32(0)
ONE: Any = np.float32(1)
_TINY: Any = np.float32(1e-12)
Span = tuple[float, float]
Triple = tuple[float, float, float]


@helper
def dot(a: Any, b: Any) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def into_frame(axes: Any, vector: Any) -> Triple:
    """A vector's parts along the columns of a rotation matrix."""
    return (
        axes[0, 0] * vector[0] + axes[1, 0] * vector[1] + axes[2, 0] * vector[2],
        axes[0, 1] * vector[0] + axes[1, 1] * vector[1] + axes[2, 1] * vector[2],
        axes[0, 2] * vector[0] + axes[1, 2] * vector[1] + axes[2, 2] * vector[2],
    )


@helper
def local_point(shape: Any, point_w: Any) -> Triple:
    centre = shape.centre
    return into_frame(shape.rotation, (point_w[0] - centre[0], point_w[1] - centre[1], point_w[2] - centre[2]))


@helper
def _slab_span(origin: float, direction: float, half: float) -> Span:
    inverse = ONE / (direction if abs(direction) > _TINY else _TINY)
    first, second = (-half - origin) * inverse, (half - origin) * inverse
    return min(first, second), max(first, second)


@helper
def _round_span(origin: Triple, direction: Triple, radius: float) -> Span:
    """Through a sphere; with both z parts zero, through an endless cylinder."""
    inverse = ONE / max(dot(direction, direction), _TINY)
    middle = -dot(origin, direction) * inverse
    # Going by the closest point avoids the cancellation of the textbook discriminant on far, thin shapes.
    x, y, z = (origin[0] + middle * direction[0], origin[1] + middle * direction[1], origin[2] + middle * direction[2])
    depth = radius * radius - (x * x + y * y + z * z)
    reach = math.sqrt(max(depth, ZERO) * inverse) if depth >= ZERO else -FAR
    return middle - reach, middle + reach


@helper
def _overlap(first: Span, second: Span) -> Span:
    return max(first[0], second[0]), min(first[1], second[1])


@helper
def span(kind: int, half: Any, origin: Triple, direction: Triple) -> Span:
    between_ends = _slab_span(origin[2], direction[2], half[2])
    if kind == Kind.BOX:
        sides = _overlap(_slab_span(origin[0], direction[0], half[0]), _slab_span(origin[1], direction[1], half[1]))
        return _overlap(sides, between_ends)
    tube = _round_span((origin[0], origin[1], ZERO), (direction[0], direction[1], ZERO), half[0])
    enter, leave = _overlap(tube, between_ends)
    if kind == Kind.CYLINDER:
        return enter, leave
    top = _round_span((origin[0], origin[1], origin[2] - half[2]), direction, half[0])
    bottom = _round_span((origin[0], origin[1], origin[2] + half[2]), direction, half[0])
    enter, leave = (enter, leave) if enter <= leave else (FAR, -FAR)
    return min(enter, top[0], bottom[0]), max(leave, top[1], bottom[1])


@helper
def vertical_span(shape: Any, x_w: float, y_w: float) -> Span:
    """The world heights of the shape's bottom and top above a point of the plan."""
    origin = local_point(shape, (x_w, y_w, 0.0))
    return span(shape.kind, shape.half, origin, into_frame(shape.rotation, (0.0, 0.0, 1.0)))


@helper
def distance(shape: Any, point: Triple) -> float:
    """Zero inside the shape."""
    half = shape.half
    past_end = max(abs(point[2]) - half[2], 0.0)
    if shape.kind == Kind.BOX:
        return math.sqrt(max(abs(point[0]) - half[0], 0.0) ** 2 + max(abs(point[1]) - half[1], 0.0) ** 2 + past_end**2)
    off_axis = math.sqrt(point[0] ** 2 + point[1] ** 2)
    if shape.kind == Kind.CYLINDER:
        return math.sqrt(max(off_axis - half[0], 0.0) ** 2 + past_end**2)
    return max(math.sqrt(off_axis**2 + past_end**2) - half[0], 0.0)


@helper
def normal_w(shape: Any, point_w: Triple) -> Triple:
    """The outward unit normal at a point on the shape's surface."""
    x, y, z = local_point(shape, point_w)
    past_x, past_y, past_end = abs(x) - shape.half[0], abs(y) - shape.half[1], abs(z) - shape.half[2]
    if shape.kind == Kind.CAPSULE:
        normal = x, y, math.copysign(max(past_end, 0.0), z)
    elif past_end >= (max(past_x, past_y) if shape.kind == Kind.BOX else math.hypot(x, y) - shape.half[0]):
        normal = 0.0, 0.0, z
    elif shape.kind == Kind.CYLINDER:
        normal = x, y, 0.0
    else:
        normal = (x, 0.0, 0.0) if past_x > past_y else (0.0, y, 0.0)
    length, axes = math.sqrt(dot(normal, normal)), shape.rotation
    return dot(axes[0], normal) / length, dot(axes[1], normal) / length, dot(axes[2], normal) / length
