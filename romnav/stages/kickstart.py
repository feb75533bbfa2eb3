"""Train the reduced-order policy further on the G1."""

from pathlib import Path

from romnav.core.files import file_digest
from romnav.core.tables import write_csv
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import recent_means
from romnav.locomotion.gaits import GaitLibrary
from romnav.locomotion.walker import load_walker
from romnav.navigation.kickstart import train_on_g1
from romnav.navigation.policy import load_policy
from romnav.navigation.settings import KickstartSettings, TaskSettings
from romnav.stages.stage import Metrics, Stage
from romnav.world.atlas import Atlas
from romnav.world.store import read_scenes

READS = ("tiles/train", "rom/policy.safetensors", "walker/walker.safetensors", "gaits/gaits.parquet")


def run(stage: Stage, task: TaskSettings, kickstart: KickstartSettings) -> Metrics:
    tiles, teacher = stage.data / "tiles/train", stage.data / "rom/policy.safetensors"
    walker, gaits = stage.data / "walker/walker.safetensors", stage.data / "gaits/gaits.parquet"
    inputs = [*sorted(tiles.iterdir()), teacher, walker, gaits]
    checkpoint = Checkpoint(stage.checkpoints, Path(__file__), [task, kickstart], inputs)
    policy, atlas = load_policy(teacher), Atlas(read_scenes(tiles))
    curves = train_on_g1(policy, atlas, load_walker(walker), GaitLibrary(gaits), task, kickstart, checkpoint, stage.log)
    policy.trained_with["walker"] = file_digest(walker)
    policy.save(stage.out / "policy.safetensors")
    write_csv(stage.out / "curves.csv", curves)
    return recent_means(curves)
