"""Colour from the caster's hits: diffuse light with soft shadows, and a lit ceiling mirrored in glossy things."""

import math
from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.sensors.looks import Colour, blend, floor_colour, item_colour, noise_at, ramp
from romnav.world.geometry import Triple, dot, normal_w
from romnav.world.hazards import Hazard, Litter, is_near, outside, reaches
from romnav.world.shapes import Label

LIMB = -1  # the label of the robot's own shapes
_AMBIENT, _CEILING, _CEILING_HEIGHT = 0.55, 1.2, 2.5  # the last in m
_GLOSS = np.array([0.0, 0.0, 1.0, 1.0, 1.0, 1.0])  # by kind of hazard
_RIM, _RIPPLE = 0.02, 0.13  # m over which a liquid curves down to its edge; the slope of its film over a rough floor
_IN_SIGHT = 4.0  # m from the camera, for an item
_EDGE = 0.012  # m over which an outline fades: about a pixel


@kernel
def shade(
    first: int,
    last: int,
    colours: np.ndarray,
    hazards: np.ndarray,
    ranges: np.ndarray,
    hits: np.ndarray,
    rays: np.ndarray,
    shapes: np.ndarray,
    positions: np.ndarray,
    rotations: np.ndarray,
    litter: Litter,
    scenes: np.ndarray,
    looks: np.ndarray,
    noise: np.ndarray,
) -> None:
    """Fill `colours` [N, rows, columns, 3] from 0 to 1, and `hazards` with the share of each pixel that shows one."""
    for image in range(first, last):
        origin, rotation, look = positions[image], rotations[image], looks[image]
        items = litter.items[litter.first_item[scenes[image]] : litter.first_item[scenes[image] + 1]]
        items = items[np.array([is_near(item, origin[0], origin[1], _IN_SIGHT) for item in items], np.bool_)]
        for row, column in np.ndindex(ranges.shape[1:]):
            own, reach = rays[row, column], np.float64(ranges[image, row, column])
            ray = dot(rotation[0], own), dot(rotation[1], own), dot(rotation[2], own)
            point = origin[0] + reach * ray[0], origin[1] + reach * ray[1], origin[2] + reach * ray[2]
            colour, hazard = (0.05, 0.05, 0.06), 0.0
            if hits[image, row, column] >= 0:
                colour, hazard = _radiance(shapes[hits[image, row, column]], point, ray, items, look, noise)
            hazards[image, row, column] = hazard
            for channel in range(3):
                colours[image, row, column, channel] = math.sqrt(ramp(colour[channel] * look.exposure[channel]))


@helper
def _radiance(shape: Any, point: Triple, ray: Triple, items: np.ndarray, look: Any, noise: np.ndarray) -> Any:
    x, y, z = point
    normal, solid = normal_w(shape, point), shape.label == Label.OBSTACLE
    albedo, gloss, hazard, mirror = floor_colour(look, noise, x + z, y + z), float(look.gloss), 0.0, normal
    if shape.label == LIMB:
        albedo, gloss = (0.3, 0.3, 0.32), 0.3
    for item in items[: 0 if shape.label == LIMB else len(items)]:
        if is_near(item, x, y, _EDGE) and reaches(item, z) and (item.height > 0) == solid:
            inside = -outside(item, x, y)
            cover = 1.0 * (inside > -_EDGE) if solid else ramp(0.5 + inside / _EDGE)
            albedo = blend(albedo, item_colour(item, albedo), cover)
            gloss += cover * ((not item.harmless) * _GLOSS[item.kind] - gloss)
            hazard = max(hazard, cover * (not item.harmless))
            if cover and item.kind >= Hazard.WATER and not item.harmless:
                mirror = _liquid_normal(item, normal, x, y, inside, noise)

    shadow = look.shadows * ramp(0.5 + 1.5 * noise_at(noise, 0.7 * x + look.shift[1], 0.7 * y + look.shift[0]))
    light = _AMBIENT * (0.7 + 0.3 * normal[2]) + max(dot(look.sun, normal), 0.0) * (1 - shadow)
    glare = _glare(point, ray, mirror, gloss, look, noise) if gloss > 0 else 0.0
    lit: Colour = albedo[0] * light + glare, albedo[1] * light + glare, albedo[2] * light + glare
    return lit, hazard


@helper
def _liquid_normal(item: Any, normal: Triple, x: float, y: float, inside: float, noise: np.ndarray) -> Triple:
    outward = 0.5 * ramp(1 - inside / _RIM) / (math.hypot(x - item.centre[0], y - item.centre[1]) + 1e-6)
    tilted = (
        normal[0] + _RIPPLE * noise_at(noise, 16 * x, 16 * y) + outward * (x - item.centre[0]),
        normal[1] + _RIPPLE * noise_at(noise, 16 * y + 9, 16 * x) + outward * (y - item.centre[1]),
        normal[2],
    )
    length = math.sqrt(dot(tilted, tilted))
    return tilted[0] / length, tilted[1] / length, tilted[2] / length


@helper
def _glare(point: Triple, ray: Triple, normal: Triple, gloss: float, look: Any, noise: np.ndarray) -> float:
    """Schlick's reflectance, times the ceiling where the mirrored ray meets it. Less gloss blurs and dims the lamps."""
    facing = -dot(ray, normal)
    reach = _CEILING_HEIGHT / max(ray[2] + 2 * facing * normal[2], 0.2)
    x, y = point[0] + reach * (ray[0] + 2 * facing * normal[0]), point[1] + reach * (ray[1] + 2 * facing * normal[1])
    lamp = ramp(0.5 + (noise_at(noise, 0.8 * x + look.shift[0], 0.8 * y) - 1.1) * (0.4 + 4 * gloss**2))
    return gloss * (0.03 + 0.97 * (1 - ramp(facing)) ** 5) * (_CEILING + look.lamps * lamp)
