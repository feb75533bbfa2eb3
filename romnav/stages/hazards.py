"""Run the hazard benchmark for every arm, level and perturbation."""

from itertools import product
from pathlib import Path

from romnav.core.tables import joined, read_table, write_table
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
    cases = {
        (arm, cell): (arm, stage.data / f"{name}.safetensors", *cell, hazards)
        for arm, name in FILES.items()
        for cell in (product(hazards.levels, hazards.perturbations) if arm in MAIN_ARMS else [ablated])
    }
    cells, arms = kept(stage, _write, cases, [f"{name}.safetensors" for name in FILES.values()]), {}
    for arm in FILES:
        arms[arm] = joined([read_table(file, HOLDS)[0] for (owner, _), file in cells.items() if owner == arm])
        write_table(stage.out / f"episodes/{arm}.parquet", HOLDS, arms[arm])
    return summarise_arms(arms)


def _write(file: Path, arm: str, weights: Path, level: int, perturbation: float, settings: HazardSettings) -> None:
    write_table(file, HOLDS, run_level(load_arm(arm, weights), level, perturbation, settings))
