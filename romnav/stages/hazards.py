"""Run the hazard benchmark for every arm, level and perturbation."""

from itertools import product
from pathlib import Path

from romnav.core.tables import Columns, joined, read_table, write_table
from romnav.evaluate.hazard_arms import MAIN_ARMS, load_arm, summarise_arms
from romnav.evaluate.hazards import HOLDS, run_level
from romnav.evaluate.settings import HazardSettings
from romnav.stages.kept import kept
from romnav.stages.stage import Metrics, Stage

FILES = {
    "oracle": "robust_teacher/teacher",
    "student": "students/student",
    "elevation": "students/elevation",
    "true_maps": "students/true_maps",
    "blanked": "students/student",
    "walker": "walker/walker",
}


def run(stage: Stage, hazards: HazardSettings) -> Metrics:
    ablated = hazards.levels[len(hazards.levels) // 2], 0.0
    arms = {}
    for arm, name in FILES.items():
        cells = product(hazards.levels, hazards.perturbations) if arm in MAIN_ARMS else [ablated]
        arms[arm] = joined([_cell(stage, arm, stage.data / f"{name}.safetensors", *cell, hazards) for cell in cells])
        write_table(stage.out / f"episodes/{arm}.parquet", HOLDS, arms[arm])
    return summarise_arms(arms)


def _cell(stage: Stage, arm: str, file: Path, level: int, perturbation: float, settings: HazardSettings) -> Columns:
    def write(path: Path) -> None:
        write_table(path, HOLDS, run_level(load_arm(arm, file), level, perturbation, settings))

    return read_table(kept(stage, __file__, [file], (arm, level, perturbation, settings), write), HOLDS)[0]
