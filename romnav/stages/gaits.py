"""Record the walker's gaits on stairs and ramps."""

import numpy as np

from romnav.core.tables import write_csv
from romnav.locomotion.gaits import record_gaits, write_gaits
from romnav.locomotion.settings import GaitSettings
from romnav.locomotion.walker import load_walker
from romnav.robot import g1
from romnav.stages.stage import Metrics, Stage

READS = ("walker/walker.safetensors",)


def run(stage: Stage, gaits: GaitSettings) -> Metrics:
    library, crossed = record_gaits(load_walker(stage.data / "walker/walker.safetensors"), gaits)
    write_gaits(stage.out / "gaits.parquet", library)
    ticks, legs = library["tick"], library["joint_angle"][:, : g1.LEG_JOINTS]
    cycle = [
        {"tick": tick, **dict(zip(g1.JOINTS, legs[ticks == tick].mean(axis=0), strict=False))}
        for tick in np.unique(ticks)
    ]
    write_csv(stage.out / "cycle.csv", cycle)
    return {"states": len(ticks), "phases": len(cycle), "crossed": crossed.mean()}
