"""The G1's navigation sensors, on its torso, with their faults. Both report ranges, and 0 for no return."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.jit import in_parallel, kernel
from romnav.core.seeds import generator
from romnav.sensors.caster import cast
from romnav.sensors.fan import make_fan
from romnav.sensors.rays import LIDAR_ELEVATIONS, camera_rays, lidar_rays
from romnav.sensors.settings import RigSettings
from romnav.world.solids import Solids

MASKS = 64  # variations of the head's shadow
MIN_RANGE = 0.1  # m
LIDAR_POINTS = 20_000  # in one frame of a Mid-360
LEVELLING_ERROR = 0.1  # the share of the torso's tilt that is left in a levelled image
CROWDING = 0.45  # of its rows towards the horizon, where stairs and doors are first seen
_UPSIDE_DOWN = Rotation.from_euler("X", np.pi).as_matrix()
_NOISE_BANK = 2**16  # An image takes its noise from a random place in a fixed bank, which costs almost nothing.


class Capture(NamedTuple):
    ranges: np.ndarray  # [N, rows, columns], exact
    hits: np.ndarray  # indices of shapes, if they were asked for
    positions: np.ndarray  # [N, 3] of the sensor
    rotations: np.ndarray  # [N, 3, 3]; the last row is the world's up in the sensor's frame


class Sensor:
    def __init__(
        self,
        rays: np.ndarray,
        max_range: float,
        offset: tuple[float, float, float],
        mount: np.ndarray,
        sigma: tuple[float, float],
        return_chance: np.ndarray,
    ) -> None:
        """Range noise has the deviation sigma[0] + sigma[1]·range². `return_chance` is [MASKS, rows, columns]."""
        self.rays, self.max_range, self.offset, self.mount = rays, max_range, offset, mount
        self._fan, self._sigma = make_fan(rays), np.array(sigma, np.float32)
        self._return_chance = return_chance.reshape(MASKS, -1).astype(np.float32)
        rng, size = generator(0, "sensor noise"), _NOISE_BANK + rays[..., 0].size
        self._normal, self._uniform = rng.standard_normal(size, np.float32), rng.random(size, np.float32)

    def capture(
        self,
        solids: Solids,
        scenes: np.ndarray,
        torso_position: np.ndarray,
        torso_quat: np.ndarray,
        with_hits: bool = False,
    ) -> Capture:
        torso = Rotation.from_quat(torso_quat, scalar_first=True).as_matrix()
        return self._image(solids, scenes, torso_position + torso @ self.offset, torso @ self.mount, with_hits)

    def _image(
        self, solids: Solids, scenes: np.ndarray, positions: np.ndarray, rotations: np.ndarray, with_hits: bool
    ) -> Capture:
        poses = positions, rotations
        extents = solids.first_shape[scenes[:, None] + (0, 1)]
        return Capture(*cast(self._fan, solids.shapes, extents, *poses, self.max_range, with_hits=with_hits), *poses)

    def spoil(self, ranges: np.ndarray, masks: np.ndarray, dropout: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A copy with noise, holes, the head masks numbered `masks` [N], and a further share `dropout` [N] lost."""
        exact = ranges.reshape(len(ranges), -1)
        spoilt, starts = np.empty_like(exact), rng.integers(_NOISE_BANK, size=(len(ranges), 2))
        faults = self._sigma, self._return_chance, masks, dropout.astype(np.float32)
        in_parallel(_spoil, len(ranges), spoilt, exact, *faults, self._normal, self._uniform, starts)
        return spoilt.reshape(ranges.shape)


class LevelledLidar(Sensor):
    """A LiDAR whose points are turned level by the IMU before they are binned, so that a row keeps its meaning.

    Pixels outside the view of the tilted sensor are empty.
    """

    def _image(
        self, solids: Solids, scenes: np.ndarray, positions: np.ndarray, rotations: np.ndarray, with_hits: bool
    ) -> Capture:
        angles = Rotation.from_matrix(rotations @ _UPSIDE_DOWN, assume_valid=True).as_euler("ZYX")
        level = Rotation.from_euler("ZYX", angles * (1, LEVELLING_ERROR, LEVELLING_ERROR)).as_matrix() @ _UPSIDE_DOWN
        image = super()._image(solids, scenes, positions, level, with_hits)
        axes = np.einsum("nij,ni->nj", level, rotations[:, :, 2]).astype(np.float32)
        sines = (axes @ self.rays.reshape(-1, 3).T.astype(np.float32)).reshape(image.ranges.shape)
        highest, lowest = np.sin(LIDAR_ELEVATIONS).astype(np.float32)
        in_view = (sines >= lowest) & (sines <= highest)
        np.multiply(image.ranges, in_view, out=image.ranges)
        return image._replace(hits=np.where(in_view, image.hits, -1)) if with_hits else image


def build_rig(settings: RigSettings) -> dict[str, Sensor]:
    lidar, depth = settings.lidar, settings.depth
    mount = Rotation.from_euler("Y", 0.051).as_matrix() @ _UPSIDE_DOWN
    rays = lidar_rays(lidar.rows, lidar.columns, CROWDING * lidar.levelled)
    # The pattern never repeats, so a pixel's count of points is close to Poisson, and may be zero.
    heights = np.gradient(np.arcsin(rays[..., 2]), axis=0)
    filled = 1 - np.exp(-LIDAR_POINTS * heights / heights.sum())
    return {
        "lidar": (LevelledLidar if lidar.levelled else Sensor)(
            rays, lidar.max_range, (0.0003, 0, 0.4284), mount, (0.02, 0), filled * ~_head_masks(rays)
        ),
        "depth": Sensor(
            camera_rays(depth.rows, depth.columns),
            depth.max_range,
            (0.08, 0, 0.41),
            Rotation.from_euler("Y", np.radians(40)).as_matrix(),
            (0.005, 0.003),
            np.ones((MASKS, depth.rows, depth.columns)),
        ),
    }


def _head_masks(rays: np.ndarray) -> np.ndarray:
    """Rays that the robot blocks: the back of its head, a strut on each side, and its shoulders."""
    rng = generator(0, "head masks")
    aside = np.degrees(np.abs(np.arctan2(rays[..., 1], rays[..., 0])))
    below = np.degrees(np.arcsin(rays[..., 2]))

    def between(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, (MASKS, 1, 1))

    struts = np.abs(aside - between(115, 135)) < between(1, 5)
    shoulders = (np.abs(aside - 90) < between(15, 30)) & (below > between(38, 48))
    return (aside > between(160, 174)) | struts | shoulders


@kernel
def _spoil(
    first: int,
    last: int,
    spoilt: np.ndarray,
    exact: np.ndarray,
    sigma: np.ndarray,
    return_chance: np.ndarray,
    masks: np.ndarray,
    dropout: np.ndarray,
    normal: np.ndarray,
    uniform: np.ndarray,
    starts: np.ndarray,
) -> None:
    constant, quadratic = sigma
    for image in range(first, last):
        noise, draws = normal[starts[image, 0] :], uniform[starts[image, 1] :]
        chance, kept = return_chance[masks[image]], np.float32(1) - dropout[image]
        ranges, out = exact[image], spoilt[image]
        for pixel in range(len(ranges)):
            reach = ranges[pixel]
            returned = (reach > np.float32(MIN_RANGE)) & (draws[pixel] < chance[pixel] * kept)
            out[pixel] = np.float32(returned) * (reach + (constant + quadratic * reach * reach) * noise[pixel])
