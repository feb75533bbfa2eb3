"""Where a line passes through a shape.

A span is the pair (enter, leave) of distances along the line `origin + t·direction`, with a unit direction.
The line misses when enter > leave. Arguments are in the shape's own frame, unless named otherwise.
"""

import math
from typing import Any

from romnav.core.jit import helper
from romnav.world.shapes import Kind

FAR = 1e9  # stands in for infinity, which compiled code may not use
Span = tuple[float, float]
Triple = tuple[float, float, float]


@helper
def to_shape_frame(shape: Any, x: float, y: float, z: float) -> Triple:
    """Rotate a world vector onto the shape's axes."""
    axes = shape.rotation
    return (
        axes[0, 0] * x + axes[1, 0] * y + axes[2, 0] * z,
        axes[0, 1] * x + axes[1, 1] * y + axes[2, 1] * z,
        axes[0, 2] * x + axes[1, 2] * y + axes[2, 2] * z,
    )


@helper
def slab_span(origin: float, direction: float, half: float) -> Span:
    if abs(direction) < 1e-7:
        return (-FAR, FAR) if abs(origin) <= half else (FAR, -FAR)
    middle, reach = -origin / direction, half / abs(direction)
    return middle - reach, middle + reach


@helper
def round_span(origin: Triple, direction: Triple, radius: float) -> Span:
    """Through a sphere; with both z parts zero, through an endless cylinder."""
    speed = direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2
    along = origin[0] * direction[0] + origin[1] * direction[1] + origin[2] * direction[2]
    outside = origin[0] ** 2 + origin[1] ** 2 + origin[2] ** 2 - radius**2
    if speed < 1e-12:
        return (-FAR, FAR) if outside <= 0 else (FAR, -FAR)
    discriminant = along**2 - speed * outside
    if discriminant < 0:
        return FAR, -FAR
    root = math.sqrt(discriminant)
    return (-along - root) / speed, (-along + root) / speed


@helper
def overlap(first: Span, second: Span) -> Span:
    enter, leave = max(first[0], second[0]), min(first[1], second[1])
    return (enter, leave) if enter <= leave else (FAR, -FAR)


@helper
def span(shape: Any, origin: Triple, direction: Triple) -> Span:
    half = shape.half
    between_ends = slab_span(origin[2], direction[2], half[2])
    if shape.kind == Kind.BOX:
        sides = overlap(
            slab_span(origin[0], direction[0], half[0]), slab_span(origin[1], direction[1], half[1])
        )
        return overlap(sides, between_ends)
    tube = round_span((origin[0], origin[1], 0.0), (direction[0], direction[1], 0.0), half[0])
    enter, leave = overlap(tube, between_ends)
    if shape.kind == Kind.CAPSULE:
        for end in (-half[2], half[2]):
            cap = round_span((origin[0], origin[1], origin[2] - end), direction, half[0])
            enter, leave = min(enter, cap[0]), max(leave, cap[1])
    return enter, leave


@helper
def vertical_span(shape: Any, x_w: float, y_w: float) -> Span:
    """The world heights of the shape's bottom and top above a point of the plan."""
    origin = to_shape_frame(shape, x_w - shape.centre[0], y_w - shape.centre[1], 0.0 - shape.centre[2])
    return span(shape, origin, to_shape_frame(shape, 0.0, 0.0, 1.0))
