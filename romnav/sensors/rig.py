"""The G1's navigation sensors, on its torso, with their faults. Both report ranges, and 0 for no return."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.device import CPU, Array, Device
from romnav.core.frames import into_world
from romnav.core.jit import kernel
from romnav.core.seeds import below, generator
from romnav.observe.images import level_frame
from romnav.sensors.caster import cast
from romnav.sensors.fan import make_fan
from romnav.sensors.rays import LIDAR_ELEVATIONS, camera_rays, lidar_rays
from romnav.sensors.settings import RigSettings
from romnav.world.geometry import dot, into_frame
from romnav.world.solids import Solids

MASKS = 64  # variations of the head's shadow
MIN_RANGE = 0.1  # m
LIDAR_POINTS = 20_000  # in one frame of a Mid-360
CROWDING = 0.45  # of its rows towards the horizon, where stairs and doors are first seen
_UPSIDE_DOWN = Rotation.from_euler("X", np.pi).as_matrix()
_VIEW = np.sin(LIDAR_ELEVATIONS).astype(np.float32)
_NOISE_BANK = 2**16  # An image takes its noise from a random place in a fixed bank, which costs almost nothing.


class Capture(NamedTuple):
    ranges: Array  # [N, rows, columns], exact
    hits: Array  # indices of shapes, if they were asked for
    positions: Array  # [N, 3] of the sensor
    rotations: Array  # [N, 3, 3]; their columns are the image's axes
    up: Array  # [N, 3]: the world's, in the image's frame


class Sensor:
    """Its methods take and give arrays of its device.

    A `levelled` LiDAR's points are turned level by the IMU before they are binned, so that a row keeps its meaning.
    Its pixels outside the view of the tilted sensor are empty.
    """

    def __init__(
        self,
        rays: np.ndarray,
        max_range: float,
        offset: tuple[float, float, float],
        mount: np.ndarray,
        sigma: tuple[float, float],
        return_chance: np.ndarray,
        device: Device,
        levelled: bool = False,
    ) -> None:
        """Range noise has the deviation sigma[0] + sigma[1]·range². `return_chance` is [MASKS, rows, columns]."""
        self.rays, self.max_range, self.mount, self._device, self._levelled = rays, max_range, mount, device, levelled
        self.offset = offset
        self.ray_parts = device.put(np.ascontiguousarray(rays.transpose(2, 0, 1), np.float32))  # [3, rows, columns]
        self._fan, self._mounting = device.put(make_fan(rays)), (offset, device.put(mount.T.copy()), levelled)
        rng, size = generator(0, "sensor noise"), _NOISE_BANK + rays[..., 0].size
        faults = np.array(sigma), return_chance, rng.standard_normal(size, np.float32), rng.random(size, np.float32)
        self._faults = [device.put(part.astype(np.float32)) for part in faults]

    def capture(
        self, solids: Solids, scenes: Array, torso_position: Array, torso_quat: Array, with_hits: bool = False
    ) -> Capture:
        """`torso_quat` are unit quaternions."""
        device, count = self._device, len(scenes)
        positions, up, spin_axes = (device.empty((count, 3), np.float32) for _ in range(3))
        rotations, extents = device.empty((count, 3, 3), np.float32), device.empty((count, 2), np.int64)
        torsos = solids.first_shape, scenes, torso_position, torso_quat
        device.run(_aim, count, extents, positions, rotations, up, spin_axes, *torsos, *self._mounting)
        images = cast(self._fan, solids.shapes, extents, positions, rotations, self.max_range, 0.0, with_hits, device)
        if self._levelled:
            device.run(_crop, count, *images, self.ray_parts, spin_axes)
        return Capture(*images, positions, rotations, up)

    def spoil(self, ranges: Array, masks: Array, dropout: Array, random: Array) -> Array:
        """A copy with noise, holes, the head masks numbered `masks` [N], and a further share `dropout` [N] lost."""
        spoilt = self._device.empty(ranges.shape, np.float32)
        self._device.run(_spoil, len(ranges), spoilt, ranges, masks, dropout, random, *self._faults)
        return spoilt


def build_rig(settings: RigSettings, device: Device = CPU) -> dict[str, Sensor]:
    lidar, depth = settings.lidar, settings.depth
    mount = Rotation.from_euler("Y", 0.051).as_matrix() @ _UPSIDE_DOWN
    rays = lidar_rays(lidar.rows, lidar.columns, CROWDING * lidar.levelled)
    # The pattern never repeats, so a pixel's count of points is close to Poisson, and may be zero.
    heights = np.gradient(np.arcsin(rays[..., 2]), axis=0)
    returns = (1 - np.exp(-LIDAR_POINTS * heights / heights.sum())) * ~_head_masks(rays)
    return {
        "lidar": Sensor(
            rays, lidar.max_range, (0.0003, 0.0, 0.4284), mount, (0.02, 0), returns, device, lidar.levelled
        ),
        "depth": Sensor(
            camera_rays(depth.rows, depth.columns),
            depth.max_range,
            (0.08, 0.0, 0.41),
            Rotation.from_euler("Y", np.radians(40)).as_matrix(),
            (0.005, 0.003),
            np.ones((MASKS, depth.rows, depth.columns)),
            device,
        ),
    }


def _head_masks(rays: np.ndarray) -> np.ndarray:
    """Rays that the robot blocks: the back of its head, a strut on each side, and its shoulders."""
    rng = generator(0, "head masks")
    aside = np.degrees(np.abs(np.arctan2(rays[..., 1], rays[..., 0])))
    downward = np.degrees(np.arcsin(rays[..., 2]))

    def between(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, (MASKS, 1, 1))

    struts = np.abs(aside - between(115, 135)) < between(1, 5)
    shoulders = (np.abs(aside - 90) < between(15, 30)) & (downward > between(38, 48))
    return (aside > between(160, 174)) | struts | shoulders


@kernel
def _aim(
    first: int,
    last: int,
    extents: np.ndarray,
    positions: np.ndarray,
    rotations: np.ndarray,
    up: np.ndarray,
    spin_axes: np.ndarray,
    first_shape: np.ndarray,
    scenes: np.ndarray,
    torso_position: np.ndarray,
    torso_quat: np.ndarray,
    offset: tuple[float, float, float],
    mounted_axes: np.ndarray,
    levelled: bool,
) -> None:
    """`spin_axes` are the sensors' own z axes, in the frames of their images."""
    for i in range(first, last):
        extents[i, 0], extents[i, 1] = first_shape[scenes[i]], first_shape[scenes[i] + 1]
        arm, rotation = into_world(torso_quat[i], offset), rotations[i]
        for axis in range(3):
            positions[i, axis] = torso_position[i, axis] + arm[axis]
            rotation[0, axis], rotation[1, axis], rotation[2, axis] = into_world(torso_quat[i], mounted_axes[axis])
        if levelled:
            spin_axis = rotation[0, 2], rotation[1, 2], rotation[2, 2]
            level_frame(rotation)
            spin_axes[i, 0], spin_axes[i, 1], spin_axes[i, 2] = into_frame(rotation, spin_axis)
        up[i, 0], up[i, 1], up[i, 2] = rotation[2, 0], rotation[2, 1], rotation[2, 2]


@kernel
def _crop(first: int, last: int, ranges: np.ndarray, hits: np.ndarray, rays: np.ndarray, spin_axes: np.ndarray) -> None:
    for i in range(first, last):
        axis = spin_axes[i, 0], spin_axes[i, 1], spin_axes[i, 2]
        for row in range(ranges.shape[1]):
            for column in range(ranges.shape[2]):
                sine = dot(axis, (rays[0, row, column], rays[1, row, column], rays[2, row, column]))
                in_view = (sine <= _VIEW[0]) & (sine >= _VIEW[1])
                ranges[i, row, column] *= np.float32(in_view)
                if len(hits) and not in_view:
                    hits[i, row, column] = -1


@kernel
def _spoil(
    first: int,
    last: int,
    spoilt: np.ndarray,
    exact: np.ndarray,
    masks: np.ndarray,
    dropout: np.ndarray,
    random: np.ndarray,
    sigma: np.ndarray,
    return_chance: np.ndarray,
    normals: np.ndarray,
    uniforms: np.ndarray,
) -> None:
    constant, quadratic, columns = sigma[0], sigma[1], exact.shape[2]
    for i in range(first, last):
        noise_start, draws_start = below(random[i], _NOISE_BANK), below(random[i], _NOISE_BANK)
        kept = np.float32(1 - dropout[i])
        for row in range(exact.shape[1]):
            noise, draws = normals[noise_start + row * columns :], uniforms[draws_start + row * columns :]
            ranges, chance, out = exact[i, row], return_chance[masks[i], row], spoilt[i, row]
            for column in range(columns):
                reach = ranges[column]
                returned = (reach > np.float32(MIN_RANGE)) & (draws[column] < chance[column] * kept)
                out[column] = np.float32(returned) * (reach + (constant + quadratic * reach * reach) * noise[column])
