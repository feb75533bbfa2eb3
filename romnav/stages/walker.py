"""Take in the walker that the rest of the DAG uses, and test it on stairs."""

import shutil
from functools import partial

from romnav.core.files import atomic
from romnav.core.tables import write_csv
from romnav.core.tasks import Task
from romnav.evaluate.walker import climb_stairs, evaluate_walker
from romnav.locomotion.settings import WalkerSettings
from romnav.locomotion.walker import load_walker
from romnav.stages.stage import Metrics, Stage
from romnav.world.flights import RISES


def run(stage: Stage, walker: WalkerSettings) -> Metrics:
    network = load_walker(walker.weights)
    with atomic(stage.out / "walker.safetensors") as copy:
        shutil.copyfile(walker.weights, copy)
    calls = [partial(climb_stairs, network, walker.physics, walker.trials // 4 + 1, 0, rise=rise) for rise in RISES]
    calls.append(partial(evaluate_walker, network, walker.physics, walker.trials, 0))
    *by_rise, metrics = stage.spread(map(Task, calls), "walker", len(calls))
    write_csv(stage.out / "by_rise.csv", [{"rise": rise, **row} for rise, row in zip(RISES, by_rise, strict=True)])
    return metrics
