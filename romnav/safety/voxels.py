"""Space around the robot as 5 cm voxels: a square of columns, each an integer with one bit for each layer.

Positions are in cells, from the window's low corner, so a voxel's indices are the floor of a position.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from romnav.core.jit import helper, kernel

CELL = 0.05  # m
SIDE = 128  # cells
LAYERS = 60  # which leaves room to smear a column upwards
STEP = 5  # layers: a riser of 0.2 m, with noise and rounding
HEAD = 28  # layers from the ground to just above a G1's head
DEEP = 1  # The lowest layer marks where rays left the window downwards: the ground is there or lower.
NEAR = 3  # cells within which voxels count as parts of one thing


@helper
def layers(lowest: int, highest: int) -> int:
    """The bits of a range of layers, both ends included."""
    lowest, highest = min(max(lowest, 0), LAYERS), min(max(highest, -1), LAYERS - 1)
    return ((1 << highest + 1) - 1) >> lowest << lowest


@helper
def top_layer(column: int) -> int:
    """-1 for an empty column."""
    return 63 - leading_zeros(column)


@helper
def around(column: int, reach: int) -> int:
    """The layers within `reach` of another that is set."""
    near = 0
    for shift in range(1, reach + 1):
        near |= column << shift | column >> shift
    return near


@helper
def smeared(column: int, reach: int) -> int:
    return column | around(column, reach)


@kernel
def voxels_of(points: np.ndarray, eye: np.ndarray) -> np.ndarray:
    """The voxels that hold `points` [M, 3]. A ray from `eye` that ends below the window is cut at its bottom."""
    columns = np.zeros((SIDE, SIDE), np.int64)
    for point in points:
        x, y, z = point[0], point[1], point[2]
        if z < 0 < eye[2]:
            kept = eye[2] / (eye[2] - z)
            x, y, z = eye[0] + kept * (x - eye[0]), eye[1] + kept * (y - eye[1]), 0.0
        if 0 <= x < SIDE and 0 <= y < SIDE and 0 <= z < LAYERS:
            columns[int(x), int(y)] |= 1 << int(z)
    return columns


@helper
def _gather(union: np.ndarray, columns: np.ndarray, shift: int) -> None:
    for index in range(np.uint64(len(columns) - shift)):  # unsigned: no wrap-around to check
        union[index] |= columns[index + np.uint64(shift)]
    for index in range(np.uint64(len(columns) - shift)):
        union[index + np.uint64(shift)] |= columns[index]


@kernel
def beside(columns: np.ndarray, reach: int) -> np.ndarray:
    """For each column, the union of the others within `reach` cells along both axes. Rows join end to end."""
    flat, union = columns.ravel(), np.zeros(columns.size, np.int64)
    for shift in range(1, reach + 1):
        _gather(union, flat, shift)
    in_row = union | flat
    for shift in range(1, reach + 1):
        _gather(union, in_row, shift * columns.shape[1])
    return union.reshape(columns.shape)


@kernel
def drop_strays(columns: np.ndarray, company: np.ndarray) -> None:
    """Remove from `columns` each voxel that has no other near it, there or in `company`."""
    known = columns | company
    others = beside(known, NEAR)
    for x in range(SIDE):
        for y in range(SIDE):
            columns[x, y] &= smeared(others[x, y], NEAR) | around(known[x, y], NEAR)


@kernel
def scrolled(columns: np.ndarray, dx: int, dy: int, dz: int) -> np.ndarray:
    """What a window sees of `columns` after it moves by whole cells."""
    moved = np.zeros_like(columns)
    for x in range(max(-dx, 0), min(SIDE - dx, SIDE) if abs(dz) < LAYERS else 0):
        for y in range(max(-dy, 0), min(SIDE - dy, SIDE)):
            column = columns[x + dx, y + dy]
            # A DEEP mark lies in the air. It stays true of a higher bottom, and says nothing of a lower one.
            moved[x, y] = column >> dz | column & DEEP if dz >= 0 else (column & ~DEEP) << -dz & layers(0, LAYERS)
    return moved
