"""Labelled primitives. A scene is an array of `SHAPE` records; everything else derives from it."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.frames import rotation_about_z

Vector = Sequence[float] | np.ndarray


class Kind(IntEnum):
    BOX = 0
    CYLINDER = 1
    CAPSULE = 2  # a sphere is a capsule of no length


class Label(IntEnum):
    GROUND = 0
    OBSTACLE = 1
    STAIR = 2
    RAMP = 3


FLIGHTS = (Label.STAIR, Label.RAMP)
SHAPE = np.dtype(
    [
        ("centre", "f4", 3),
        ("half", "f4", 3),  # a box's half sides; otherwise (radius, radius, half the length of the z axis)
        ("rotation", "f4", (3, 3)),  # columns are the shape's axes in the world
        ("kind", "i2"),
        ("label", "i2"),
    ],
    align=True,
)


def shape(kind: Kind, label: Label, centre: Vector, half: Vector, rotation: np.ndarray | None = None) -> np.ndarray:
    """An array of one shape. Join such arrays with `np.concatenate`."""
    return np.array([(centre, half, np.eye(3) if rotation is None else rotation, kind, label)], SHAPE)


def block(label: Label, low: Vector, high: Vector) -> np.ndarray:
    """The axis-aligned box between two corners."""
    return shape(Kind.BOX, label, np.add(low, high) / 2, np.abs(np.subtract(high, low)) / 2)


def rod(label: Label, start: Vector, end: Vector, radius: float) -> np.ndarray:
    """The cylinder between two points."""
    axis = np.subtract(end, start)
    heading, tilt = np.arctan2(axis[1], axis[0]), np.arctan2(np.hypot(axis[0], axis[1]), axis[2])
    rotation = Rotation.from_euler("ZY", [heading, tilt]).as_matrix()
    half = (radius, radius, float(np.linalg.norm(axis)) / 2)
    return shape(Kind.CYLINDER, label, np.add(start, end) / 2, half, rotation)


def placed(shapes: np.ndarray, offset: Vector, yaw: float = 0.0) -> np.ndarray:
    """A copy of `shapes`, turned about the z axis and then moved."""
    rotation, moved = rotation_about_z(yaw), shapes.copy()
    moved["centre"] = shapes["centre"] @ rotation.T + offset
    moved["rotation"] = rotation @ shapes["rotation"]
    return moved


def bounds(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The low and high corners, [S, 3] each, of an axis-aligned box around each shape."""
    half = shapes["half"].copy()
    half[:, 2] += np.where(shapes["kind"] == Kind.CAPSULE, half[:, 0], 0)
    reach = np.einsum("sij,sj->si", np.abs(shapes["rotation"]), half)
    return shapes["centre"] - reach, shapes["centre"] + reach
