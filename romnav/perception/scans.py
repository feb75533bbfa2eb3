"""Exact range images from random poses, with a class for each pixel and a way for each column, in Parquet shards."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.jit import kernel
from romnav.core.tables import Columns, read_table, write_table
from romnav.perception.ways import ways_from
from romnav.robot import g1
from romnav.sensors.rig import Sensor
from romnav.world.atlas import Atlas
from romnav.world.footing import CELL, STEEPEST
from romnav.world.geometry import dot, normal_w
from romnav.world.shapes import Label

NO_CLASS = -1
_UNITS_PER_METRE = 1000  # ranges are stored as uint16 millimetres
_TILT = 0.22  # rad, the most that the torso leans
_BOB = 0.1  # m


def scan(
    atlas: Atlas, rig: dict[str, Sensor], count: int, near_flights: float, rng: np.random.Generator
) -> dict[str, Columns]:
    """For each sensor, `count` images from the same poses."""
    nodes, near = atlas.graphs.nodes, np.flatnonzero(atlas.near_flight)
    oversampled = round(count * near_flights) if len(near) else 0
    chosen = rng.permutation(
        np.concatenate([rng.choice(near, oversampled), rng.choice(len(nodes), count - oversampled)])
    )
    scenes = np.searchsorted(atlas.graphs.first_node, chosen, "right") - 1
    offset = rng.uniform(-1, 1, (count, 3)) * (CELL / 2, CELL / 2, _BOB)
    torso = nodes["position"][chosen] + offset + g1.TORSO_OFFSET + (0, 0, g1.PELVIS_HEIGHT)
    angles = rng.triangular(-1, 0, 1, (count, 3)) * _TILT
    angles[:, 0] = rng.uniform(-np.pi, np.pi, count)
    quats = Rotation.from_euler("ZYX", angles).as_quat(scalar_first=True)

    images = {}
    for name, sensor in rig.items():
        capture = sensor.capture(atlas.solids, scenes, torso, quats, with_hits=True)
        flattest = sensor.rays[np.abs(sensor.rays[:, 0] @ sensor.mount[2]).argmin()]  # a row, [columns, 3]
        along_x, along_y, _ = (capture.rotations @ flattest.T).swapaxes(0, 1)
        images[name] = {
            "range": np.round(capture.ranges * _UNITS_PER_METRE).astype(np.uint16),
            "class": _classes(atlas.solids.shapes, sensor.rays, *capture[:4]),
            "up": capture.up,
            "ways": ways_from(atlas, scenes, chosen, np.arctan2(along_y, along_x)),
        }
    return images


def write_shard(path: Path, images: Columns) -> None:
    write_table(path, "scans", images)


def read_shard(path: Path) -> Columns:
    """With ranges in metres."""
    images, _ = read_table(path, "scans")
    return images | {"range": images["range"] / np.float32(_UNITS_PER_METRE)}


@kernel
def _classes(
    shapes: np.ndarray,
    rays: np.ndarray,
    ranges: np.ndarray,
    hits: np.ndarray,
    positions: np.ndarray,
    rotations: np.ndarray,
) -> np.ndarray:
    """The label of the shape that was hit. The sides and undersides of ground are obstacles."""
    classes = np.full(ranges.shape, NO_CLASS, np.int8)
    for (image, row, column), hit in np.ndenumerate(hits):
        if hit < 0:
            continue
        label = shapes[hit].label
        if label == Label.GROUND:
            ray, axes, eye, reach = (rays[row, column], rotations[image], positions[image], ranges[image, row, column])
            point = (
                eye[0] + reach * dot(axes[0], ray),
                eye[1] + reach * dot(axes[1], ray),
                eye[2] + reach * dot(axes[2], ray),
            )
            label = label if normal_w(shapes[hit], point)[2] >= STEEPEST else Label.OBSTACLE.value
        classes[image, row, column] = label
    return classes
