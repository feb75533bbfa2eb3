"""Scan the tiles with both sensors, one Ray task for each shard."""

from collections import defaultdict

import numpy as np

from romnav.core.progress import progress
from romnav.core.seeds import generator
from romnav.core.tables import Columns, write_csv
from romnav.perception.scans import scan, write_shard
from romnav.perception.settings import ScanSettings
from romnav.runs.cluster import fan_out, local_ray
from romnav.sensors.rig import build_rig
from romnav.sensors.settings import RigSettings
from romnav.stages.stage import Metrics, Stage
from romnav.world.atlas import Atlas
from romnav.world.scene import Scene
from romnav.world.shapes import Label
from romnav.world.store import read_scenes

TILES_PER_SHARD = 16


def _shard(scenes: list[Scene], index: int, sensors: RigSettings, scans: ScanSettings) -> dict[str, Columns]:
    rng = generator(scans.seed, "scans", index)
    return scan(Atlas(scenes), build_rig(sensors), scans.images_per_shard, scans.near_flights, rng)


def run(stage: Stage, sensors: RigSettings, scans: ScanSettings) -> Metrics:
    scenes, rng = read_scenes(stage.data / "tiles/train"), generator(scans.seed, "shards")
    order = rng.permutation(len(scenes))
    reserved = min(TILES_PER_SHARD, len(order) // 4 + 1)
    held_out, training = order[:reserved], order[reserved:]
    tiles = [*np.resize(training, (scans.shards, min(TILES_PER_SHARD, len(training)))), held_out]
    names = [*(f"train-{index:05d}" for index in range(scans.shards)), "held-out"]

    calls = (([scenes[tile] for tile in chosen], index, sensors, scans) for index, chosen in enumerate(tiles))
    pixels: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(1 + len(Label)))
    with local_ray():
        for images, name in zip(progress(fan_out(_shard, calls), "scans", len(names)), names, strict=True):
            for sensor, columns in images.items():
                write_shard(stage.out / sensor / f"{name}.parquet", columns)
                pixels[sensor] += np.bincount(columns["class"].ravel() + 1, minlength=1 + len(Label))

    classes = ["no_return", *(label.name.lower() for label in Label)]
    shares = {sensor: dict(zip(classes, counts / counts.sum(), strict=True)) for sensor, counts in pixels.items()}
    write_csv(
        stage.out / "classes.csv",
        [{"class": name, **{sensor: shares[sensor][name] for sensor in shares}} for name in classes],
    )
    return {"images": scans.shards * scans.images_per_shard, **shares}
