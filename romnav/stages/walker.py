"""Take in the walker that the rest of the DAG uses, and test it on stairs."""

import shutil

from romnav.core.files import atomic
from romnav.core.tables import write_csv
from romnav.evaluate.walker import climb_stairs, evaluate_walker
from romnav.locomotion.settings import WalkerSettings
from romnav.locomotion.walker import load_walker
from romnav.stages.stage import Metrics, Stage
from romnav.world.flights import RISES


def run(stage: Stage, walker: WalkerSettings) -> Metrics:
    network = load_walker(walker.weights)
    with atomic(stage.out / "walker.safetensors") as copy:
        shutil.copyfile(walker.weights, copy)
    by_rise = [
        {"rise": rise, **climb_stairs(network, walker.physics, walker.trials // 4 + 1, 0, rise=rise)} for rise in RISES
    ]
    write_csv(stage.out / "by_rise.csv", by_rise)
    return evaluate_walker(network, walker.physics, walker.trials, seed=0)
