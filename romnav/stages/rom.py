"""Train the navigation policy on the reduced-order model."""

from pathlib import Path

from romnav.core.files import file_digest
from romnav.core.tables import write_csv
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import recent_means
from romnav.navigation.settings import RomSettings, TaskSettings
from romnav.navigation.train_rom import train_rom
from romnav.perception.vae import load_encoder
from romnav.sensors.settings import RigSettings
from romnav.stages.stage import Metrics, Stage
from romnav.world.atlas import Atlas
from romnav.world.store import read_scenes

READS = ("tiles/train", "encoders/lidar.safetensors", "encoders/depth.safetensors")


def run(stage: Stage, task: TaskSettings, rom: RomSettings) -> Metrics:
    tiles = stage.data / "tiles/train"
    files = {name: stage.data / f"encoders/{name}.safetensors" for name in RigSettings.model_fields}
    checkpoint = Checkpoint(stage.checkpoints, Path(__file__), [task, rom], [*sorted(tiles.iterdir()), *files.values()])
    encoders = {name: load_encoder(file) for name, file in files.items()}
    policy, curves = train_rom(Atlas(read_scenes(tiles)), encoders, task, rom, checkpoint, stage.log)
    policy.trained_with = {name: file_digest(file) for name, file in files.items()}
    policy.save(stage.out / "policy.safetensors")
    write_csv(stage.out / "curves.csv", curves)
    return recent_means(curves)
