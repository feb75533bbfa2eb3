"""The shapes of many scenes in flat arrays, with a coarse grid that finds those near a point."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.world.geometry import FAR, vertical_span
from romnav.world.shapes import bounds

BUCKET = 0.5  # m
PLAN = np.dtype([("corner", "f4", 2), ("size", "i4", 2), ("first_bucket", "i4")], align=True)


class Solids(NamedTuple):
    shapes: np.ndarray  # SHAPE records of all scenes
    first_shape: np.ndarray  # [scenes + 1] into `shapes`
    plans: np.ndarray  # PLAN records: each scene's grid of buckets
    first_member: np.ndarray  # [buckets + 1] into `members`
    members: np.ndarray  # indices into `shapes`


def gather_solids(scenes: Sequence[np.ndarray]) -> Solids:
    """Index one array of shapes per scene."""
    first_shape = np.cumsum([0, *map(len, scenes)])
    plans = np.zeros(len(scenes), PLAN)
    counts, members, buckets = [], [], 0
    for index, shapes in enumerate(scenes):
        low, high = (corner[:, :2] for corner in bounds(shapes))
        corner = low.min(axis=0) - np.float32(0.01)
        first, last = (((edge - corner) // BUCKET).astype(np.int64) for edge in (low - 1e-3, high + 1e-3))
        size = last.max(axis=0) + 1
        plans[index] = corner, size, buckets
        buckets += size.prod()
        bucket, member = _covered_buckets(first, last, size[1])
        counts.append(np.bincount(bucket, minlength=size.prod()))
        members.append(member[np.argsort(bucket, kind="stable")] + first_shape[index])
    first_member = np.concatenate([[0], *counts]).cumsum().astype(np.int32)
    shapes = np.concatenate(scenes)
    return Solids(shapes, first_shape, plans, first_member, np.concatenate(members).astype(np.int32))


@kernel
def _covered_buckets(first: np.ndarray, last: np.ndarray, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """(bucket, shape) pairs for shapes that cover the buckets from `first` to `last`, both [S, 2]."""
    buckets, members = [], []
    for member in range(len(first)):
        for row in range(first[member, 0], last[member, 0] + 1):
            for column in range(first[member, 1], last[member, 1] + 1):
                buckets.append(row * columns + column)
                members.append(member)
    return np.array(buckets), np.array(members)


@helper
def members_at(solids: Solids, scene: int, x: float, y: float) -> tuple[int, int]:
    """The range of `solids.members` that may lie above or below a point of the plan."""
    plan = solids.plans[scene]
    row, column = math.floor((x - plan.corner[0]) / BUCKET), math.floor((y - plan.corner[1]) / BUCKET)
    if not (0 <= row < plan.size[0] and 0 <= column < plan.size[1]):
        return 0, 0
    bucket = plan.first_bucket + row * plan.size[1] + column
    return int(solids.first_member[bucket]), int(solids.first_member[bucket + 1])


@helper
def height_below(solids: Solids, scene: int, x: float, y: float, z: float) -> float:
    """The height of the first solid at or below a point, or -FAR. Storeys above the point do not count."""
    height = -FAR
    first, last = members_at(solids, scene, x, y)
    for member in range(first, last):
        bottom, top = vertical_span(solids.shapes[solids.members[member]], x, y)
        if bottom <= min(top, z):
            height = max(height, min(top, z))
    return height


@kernel
def heights_below(solids: Solids, points: np.ndarray, scene: int = 0) -> np.ndarray:
    """`height_below` for [N, 3] points."""
    return np.array([height_below(solids, scene, point[0], point[1], point[2]) for point in points])
