"""Pretrain each sensor's VAE as a task."""

from functools import partial
from pathlib import Path

import torch

from romnav.core.tables import Columns, write_csv, write_table
from romnav.core.tasks import Task
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Row
from romnav.perception.pretrain import Pretraining
from romnav.perception.settings import EncoderSettings
from romnav.perception.vae import Encoder, save_encoder
from romnav.sensors.rig import build_rig
from romnav.sensors.settings import RigSettings
from romnav.stages.stage import Metrics, Stage


def _pretrain(
    name: str, scans: Path, checkpoints: Path, sensors: RigSettings, encoders: EncoderSettings
) -> tuple[Encoder, list[Row], Metrics, Columns]:
    torch.manual_seed(encoders.seed)
    shards, held_out = sorted(scans.glob("train-*.parquet")), scans / "held-out.parquet"
    encoder = Encoder(getattr(sensors, name), getattr(encoders, name))
    training = Pretraining(encoder, build_rig(sensors)[name], encoders)
    curves = training.fit(shards, Checkpoint(checkpoints, Path(__file__), [sensors, encoders], shards))
    return encoder, curves, training.assess(held_out), training.examples(held_out, count=4)


def run(stage: Stage, sensors: RigSettings, encoders: EncoderSettings) -> Metrics:
    folders = {name: (stage.data / "scans" / name, stage.checkpoints / name) for name in RigSettings.model_fields}
    tasks = [
        Task(partial(_pretrain, name, *own, sensors, encoders), own, own[1:], workers=encoders.workers)
        for name, own in folders.items()
    ]
    results, metrics = stage.spread(tasks, "encoders", len(tasks), single_threaded=True), {}
    for name, (encoder, curves, held_out, examples) in zip(folders, results, strict=True):
        save_encoder(stage.out / f"{name}.safetensors", encoder)
        write_csv(stage.out / f"{name}.csv", curves)
        write_table(stage.out / f"{name}-examples.parquet", "decoded examples", examples)
        for row in curves:
            stage.log({"iteration": row.pop("iteration"), name: row})
        metrics[name] = held_out
    return metrics
