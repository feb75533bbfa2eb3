"""Cameras on a G1, by default the waist's: depth, and colour for the middle of the view, through the same caster."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.jit import helper, in_parallel, kernel
from romnav.observe import waist
from romnav.sensors.caster import cast
from romnav.sensors.fan import box_around, make_fan, nearest_reach
from romnav.sensors.looks import LOOK, random_looks, smooth_noise
from romnav.sensors.rays import camera_rays
from romnav.sensors.shading import LIMB, shade
from romnav.world.geometry import local_point
from romnav.world.hazards import Litter
from romnav.world.shapes import Kind
from romnav.world.solids import Solids

STEREO_NOISE, COLOUR_NOISE = 0.004, 0.008  # m at a range of 1 m, growing with its square; of full brightness
# At a perturbation of 1: m of further depth noise, the share of holes, and the mount's largest error in m and rad.
DEPTH_NOISE, DROPOUT, MISPLACED, MISALIGNED = 0.02, 0.02, 0.005, np.radians(4)


class Lens(NamedTuple):
    depth_shape: tuple[int, int]
    colour_shape: tuple[int, int]  # the middle pixels
    view: np.ndarray  # rad: wide, then high
    offset: tuple[float, float, float]
    mount: np.ndarray
    farthest: float  # m
    on_torso: bool = False  # or else on the pelvis


WAIST = Lens(waist.DEPTH_SHAPE, waist.COLOUR_SHAPE, waist.DEPTH_VIEW, waist.OFFSET, waist.MOUNT, waist.FARTHEST)


class Frames(NamedTuple):
    ranges: np.ndarray  # [N, *depth_shape] in m along each ray; 0 is no return
    colours: np.ndarray  # [N, *colour_shape, 3], uint8
    hazards: np.ndarray  # [N, *colour_shape]: the share of each colour pixel that shows one. Only for training.


class Cameras:
    """One for each robot, with its own look of the world and its own faults."""

    def __init__(
        self, solids: Solids, litter: Litter, count: int, rng: np.random.Generator, lens: Lens = WAIST
    ) -> None:
        self.rays = camera_rays(*lens.depth_shape, lens.view)
        corner = np.subtract(lens.depth_shape, lens.colour_shape) // 2
        self._lens, self._middle = lens, (slice(None), *map(slice, corner, corner + lens.colour_shape))
        self._solids, self._litter, self._rng, self._fan = solids, litter, rng, make_fan(self.rays)
        self.noise, self.looks, self._scales = smooth_noise(rng), np.zeros(count, LOOK), np.zeros(count, np.float32)
        self._offsets, self._mounts = np.zeros((count, 3)), np.zeros((count, 3, 3))
        self.perturb(np.arange(count), self._scales)

    def beside(self, lens: Lens, rng: np.random.Generator) -> "Cameras":
        """Other cameras on the same robots: the same looks, and faults of their own."""
        other = Cameras(self._solids, self._litter, len(self.looks), rng, lens)
        other.perturb(np.arange(len(self.looks)), self._scales)
        other.noise, other.looks = self.noise, self.looks
        return other

    def perturb(self, which: np.ndarray, scales: np.ndarray) -> None:
        """Draw new looks and faults."""
        misplaced, misaligned = self._rng.uniform(-1, 1, (2, len(which), 3)) * scales[:, None]
        self._scales[which], self.looks[which] = scales, random_looks(self._rng, scales)
        self._offsets[which] = self._lens.offset + MISPLACED * misplaced
        self._mounts[which] = self._lens.mount @ Rotation.from_euler("XYZ", MISALIGNED * misaligned).as_matrix()

    def capture(
        self, which: np.ndarray, scenes: np.ndarray, robots: np.ndarray, colour: bool = True, leftward: float = 0.0
    ) -> Frames:
        """`scenes` and `robots` hold a row for every camera. Without `colour`, the colour images are empty."""
        link = "torso_" * self._lens.on_torso
        body = Rotation.from_quat(robots[f"{link}quat"][which], scalar_first=True)
        offsets = self._offsets[which] + leftward * self._mounts[which, :, 1]
        poses = robots[f"{link}position_w"][which] + body.apply(offsets), body.as_matrix() @ self._mounts[which]
        rng, scales = self._rng, self._scales[which, None, None]
        shapes, extents = _in_range(self._solids, scenes[which], robots[which], poses[0], self._lens.farthest)
        ranges, hits = cast(self._fan, shapes, extents, *poses, self._lens.farthest, with_hits=colour)
        middle = ranges[self._middle][: len(hits)], hits[self._middle], self.rays[self._middle[1:]]
        colours, hazards = np.empty((*middle[0].shape, 3), np.float32), np.empty(middle[0].shape, np.float32)
        world = self._litter, scenes[which], self.looks[which], self.noise
        in_parallel(shade, len(hits), colours, hazards, *middle, shapes, *poses, *world)
        colours += (rng.random(colours.shape, np.float32) - 0.5) * (COLOUR_NOISE * 12**0.5)

        deviation = np.sqrt((STEREO_NOISE * ranges**2) ** 2 + (DEPTH_NOISE * scales) ** 2)
        returned = (ranges > waist.NEAREST) & (rng.random(ranges.shape, np.float32) >= DROPOUT * scales)
        ranges = returned * (ranges + deviation * rng.standard_normal(ranges.shape, np.float32))
        return Frames(ranges, (255 * colours.clip(0, 1)).astype(np.uint8), hazards)


@kernel
def _in_range(
    solids: Solids, scenes: np.ndarray, robots: np.ndarray, positions: np.ndarray, farthest: float
) -> tuple[np.ndarray, np.ndarray]:
    """The shapes that each camera may see, its robot's legs among them; and where each camera's begin and end."""
    sizes = solids.first_shape[scenes + 1] - solids.first_shape[scenes] + len(waist.LIMB_RADII)
    shapes, extents = np.empty(sizes.sum(), solids.shapes.dtype), np.empty((len(scenes), 2), np.int64)
    ends, count = np.empty((len(waist.LIMB_RADII), 2, 3)), 0
    for image, scene in enumerate(scenes):
        extents[image, 0] = count
        for shape in solids.shapes[solids.first_shape[scene] : solids.first_shape[scene + 1]]:
            if nearest_reach(local_point(shape, positions[image]), box_around(shape)) < farthest:
                shapes[count], count = shape, count + 1
        waist.place_limbs(ends, robots[image])
        for limb, radius in enumerate(waist.LIMB_RADII):
            _capsule(shapes[count], ends[limb, 0], ends[limb, 1], radius)
            count += 1
        extents[image, 1] = count
    return shapes[:count], extents


@helper
def _capsule(shape: np.ndarray, start: np.ndarray, end: np.ndarray, radius: float) -> None:
    """The frame is a mirror image of the world's that sends z along the capsule, which is symmetric."""
    axis = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    length = (axis[0] ** 2 + axis[1] ** 2 + axis[2] ** 2) ** 0.5
    normal = axis[0], axis[1], axis[2] + (length if axis[2] > 0 else -length)
    for row in range(3):
        shape["centre"][row], shape["half"][row] = (start[row] + end[row]) / 2, length / 2 if row == 2 else radius
        for column in range(3):
            shape["rotation"][row, column] = (row == column) - normal[row] * normal[column] / (length * abs(normal[2]))
    shape["kind"], shape["label"] = Kind.CAPSULE.value, LIMB
