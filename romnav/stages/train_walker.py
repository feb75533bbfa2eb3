"""Train a walker from scratch."""

from pathlib import Path

from romnav.core.tables import write_csv
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import recent_means
from romnav.locomotion import train
from romnav.locomotion.training_settings import WalkerTraining
from romnav.stages.stage import Metrics, Stage

READS = ()


def run(stage: Stage, train_walker: WalkerTraining) -> Metrics:
    checkpoint = Checkpoint(stage.checkpoints, Path(__file__), [train_walker], [])
    curves = train.train_walker(train_walker, stage.out / "walker.safetensors", checkpoint, stage.log)
    write_csv(stage.out / "curves.csv", curves)
    return recent_means(curves)
