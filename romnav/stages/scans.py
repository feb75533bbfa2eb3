"""Scan the tiles with both sensors, one task for each shard."""

from functools import partial
from pathlib import Path

import numpy as np

from romnav.core.seeds import generator
from romnav.core.tables import write_csv
from romnav.core.tasks import Task
from romnav.perception.scans import scan, write_shard
from romnav.perception.settings import ScanSettings
from romnav.sensors.rig import build_rig
from romnav.sensors.settings import RigSettings
from romnav.stages.stage import Metrics, Stage
from romnav.world.atlas import Atlas
from romnav.world.scene import Scene
from romnav.world.shapes import Label
from romnav.world.store import read_scenes

TILES_PER_SHARD = 16


def _shard(
    file: Path, scenes: list[Scene], index: int, sensors: RigSettings, scans: ScanSettings
) -> dict[str, np.ndarray]:
    """Write it in each sensor's folder beside `file`. Returns the pixels of each class, after those of no return."""
    rng = generator(scans.seed, "scans", index)
    images = scan(Atlas(scenes), build_rig(sensors), scans.images_per_shard, scans.near_flights, rng)
    for sensor, columns in images.items():
        write_shard(file.parent / sensor / file.name, columns)
    return {
        sensor: np.bincount(columns["class"].ravel() + 1, minlength=1 + len(Label))
        for sensor, columns in images.items()
    }


def run(stage: Stage, sensors: RigSettings, scans: ScanSettings) -> Metrics:
    scenes, rng = read_scenes(stage.data / "tiles/train"), generator(scans.seed, "shards")
    order = rng.permutation(len(scenes))
    reserved = min(TILES_PER_SHARD, len(order) // 4 + 1)
    held_out, training = order[:reserved], order[reserved:]
    tiles = [*np.resize(training, (scans.shards, min(TILES_PER_SHARD, len(training)))), held_out]
    names = [*(f"train-{index:05d}" for index in range(scans.shards)), "held-out"]

    calls = (
        partial(_shard, stage.out / f"{name}.parquet", [scenes[tile] for tile in chosen], index, sensors, scans)
        for index, (name, chosen) in enumerate(zip(names, tiles, strict=True))
    )
    shards = stage.spread((Task(call, writes=[stage.out]) for call in calls), "scans", len(names), single_threaded=True)
    pixels = {sensor: np.sum([shard[sensor] for shard in shards], axis=0) for sensor in shards[0]}

    classes = ["no_return", *(label.name.lower() for label in Label)]
    shares = {sensor: dict(zip(classes, counts / counts.sum(), strict=True)) for sensor, counts in pixels.items()}
    write_csv(
        stage.out / "classes.csv",
        [{"class": name, **{sensor: shares[sensor][name] for sensor in shares}} for name in classes],
    )
    return {"images": scans.shards * scans.images_per_shard, **shares}
