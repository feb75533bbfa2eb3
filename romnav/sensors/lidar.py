"""The Livox Mid-360, as a range image."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from romnav.core.errors import RomnavError
from romnav.sensors.caster import cast
from romnav.sensors.fan import make_fan
from romnav.sensors.rays import lidar_rays
from romnav.world.scene import Scene

MOST_RAYS = 2**31  # in one call: 8 GB of ranges


class Lidar:
    """`directions` [rows, cols, 3] are unit vectors in the sensor's frame, from 52° down to -7°."""

    def __init__(self, rows: int = 32, cols: int = 180, max_range: float = 20.0) -> None:
        for name, count in (("rows", rows), ("cols", cols)):
            if not (isinstance(count, int | np.integer) and 1 <= count <= 4096):
                raise RomnavError(f"{name} must be a whole number from 1 to 4096, not {count!r}")
        if not 0 < max_range <= 1e6:
            raise RomnavError(f"max_range must be above 0 and at most 1e6 m, not {max_range!r}")
        self.directions, self.max_range = lidar_rays(rows, cols), max_range
        self._fan = make_fan(self.directions)

    def scan(self, scene: Scene, positions: ArrayLike, quaternions: ArrayLike) -> np.ndarray:
        """Sensor poses [N, 3] and [N, 4] (wxyz) -> ranges [N, rows, cols], without noise; inf for no return."""
        positions, quaternions = _rows_of(positions, 3, "positions"), _rows_of(quaternions, 4, "quaternions")
        if len(positions) != len(quaternions):
            raise RomnavError(f"{len(positions)} positions do not match {len(quaternions)} quaternions")
        if not quaternions.any(axis=1).all():
            raise RomnavError("quaternions must not be zero")
        if len(positions) * self.directions[..., 0].size > MOST_RAYS:
            raise RomnavError(f"{len(positions):,} scans exceed the limit of {MOST_RAYS:,} rays in one call")
        rotations = Rotation.from_quat(quaternions, scalar_first=True).as_matrix()
        extents = np.tile([0, len(scene.shapes)], (len(positions), 1))
        return cast(self._fan, scene.shapes, extents, positions, rotations, self.max_range, np.inf)[0]


def _rows_of(values: ArrayLike, width: int, name: str) -> np.ndarray:
    array = np.asarray(values, float)
    if array.ndim != 2 or array.shape[1] != width:
        raise RomnavError(f"{name} must have the shape [N, {width}], not {list(array.shape)}")
    if not np.isfinite(array).all():
        raise RomnavError(f"{name} must be finite")
    return array
