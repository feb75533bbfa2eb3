"""Pictures of a scene from our own ray caster, so that they need no OpenGL and no display."""

import math
from typing import NamedTuple

import numpy as np

from romnav.core.jit import in_parallel, kernel
from romnav.sensors.caster import cast
from romnav.sensors.fan import make_fan
from romnav.sensors.rays import camera_rays
from romnav.world.geometry import FAR, dot, normal_w
from romnav.world.shapes import Kind, Label, bounds

COLOURS = np.array([(0.83, 0.82, 0.78), (0.55, 0.63, 0.74), (0.93, 0.66, 0.33), (0.5, 0.76, 0.55)])  # by label
BACKGROUND = np.array([0.95, 0.96, 0.98])
SUN = np.array([0.36, 0.48, 0.8])
FOCAL = 2.4  # in half-heights of the image


class View(NamedTuple):
    colour: np.ndarray  # [rows, columns, 3], from 0 to 1
    ranges: np.ndarray
    eye: np.ndarray
    rotation: np.ndarray  # columns: forward, left, up


class Camera:
    def __init__(self, rows: int, columns: int) -> None:
        self.rays = camera_rays(rows, columns, 2 * np.arctan(np.array([columns / rows, 1]) / FOCAL))
        self._fan = make_fan(self.rays)

    def cast(self, shapes: np.ndarray, eye: np.ndarray, target: np.ndarray) -> tuple[View, np.ndarray]:
        """A view that is yet to be coloured, and the index of the shape in each pixel."""
        forward = (target - eye) / np.linalg.norm(target - eye)
        left = np.cross((0, 0, 1), forward)
        left /= np.linalg.norm(left)
        rotation = np.column_stack([forward, left, np.cross(forward, left)])
        ranges, hits = cast(
            self._fan, shapes, np.array([[0, len(shapes)]]), eye[None], rotation[None], 200, FAR, with_hits=True
        )
        return View(np.empty(self.rays.shape, np.float32), ranges[0], eye, rotation), hits[0]

    def look(self, shapes: np.ndarray, colours: np.ndarray, eye: np.ndarray, target: np.ndarray) -> View:
        """Ground at `target` is darkened, as a shadow for whatever stands there."""
        view, hits = self.cast(shapes, eye, target)
        in_parallel(_shade, len(self.rays), view, hits, self.rays, shapes, colours, target)
        return view


def cut_away(shapes: np.ndarray, level: float) -> np.ndarray:
    """Leave out what would hide a robot at the height `level`: storeys above, and the upper part of walls."""
    low, high = (corner[:, 2] for corner in bounds(shapes))
    upright = (
        (shapes["label"] == Label.OBSTACLE) & (shapes["rotation"][:, 2, 2] > 0.999) & (shapes["kind"] != Kind.CAPSULE)
    )
    excess = np.where(upright, high - level - 0.7, 0).clip(0)
    cut = shapes.copy()
    cut["centre"][:, 2] -= excess / 2
    cut["half"][:, 2] -= excess / 2
    return cut[(cut["half"][:, 2] > 0) & (low < level + np.where(shapes["label"] == Label.STAIR, 2.4, 1.3))]


@kernel
def _shade(
    first: int,
    last: int,
    view: View,
    hits: np.ndarray,
    rays: np.ndarray,
    shapes: np.ndarray,
    colours: np.ndarray,
    target: np.ndarray,
) -> None:
    eye, axes = view.eye, view.rotation
    for row in range(first, last):
        for column in range(hits.shape[1]):
            hit, ray, reach = hits[row, column], rays[row, column], view.ranges[row, column]
            if hit < 0:
                view.colour[row, column] = BACKGROUND
                continue
            x, y, z = (
                eye[0] + reach * dot(axes[0], ray),
                eye[1] + reach * dot(axes[1], ray),
                eye[2] + reach * dot(axes[2], ray),
            )
            normal = normal_w(shapes[hit], (x, y, z))
            light = 0.74 + 0.3 * dot(normal, SUN)
            if shapes[hit].label == Label.GROUND and normal[2] > 0.9:
                light *= 1 - 0.05 * ((math.floor(x) + math.floor(y)) % 2)  # a chequer of 1 m squares
            off_target = (x - target[0]) ** 2 + (y - target[1]) ** 2
            if off_target < 0.1 and abs(z - target[2]) < 1:
                light *= 0.75 + 2.5 * off_target
            for channel in range(3):
                view.colour[row, column, channel] = colours[hit, channel] * light
