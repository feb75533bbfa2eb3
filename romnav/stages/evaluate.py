"""Run every arm through the same benchmark episodes."""

import shutil
from pathlib import Path

import numpy as np

from romnav.core.tables import write_csv
from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.footage import Cameraman, write_footage
from romnav.evaluate.navigation import Conditions, g1_for, run_episodes
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.evaluate.settings import EvaluateSettings
from romnav.evaluate.statistics import contrast, summarise
from romnav.navigation.policy import load_policy
from romnav.navigation.rom import Rom
from romnav.stages.kept import kept
from romnav.stages.stage import Metrics, Stage

INPUTS = "tiles/benchmark", "walker/walker.safetensors", "rom/policy.safetensors", "kickstart/policy.safetensors"
ARMS = {  # whether the body is the G1, and the stage that trained the policy
    "expert_cyl": (False, None),
    "expert_hum": (True, None),
    "rom_cyl": (False, "rom"),
    "rom_hum": (True, "rom"),
    "rom_nav": (True, "kickstart"),
}
FILMED = "rom_nav"


def _write(file: Path, data: Path, arm: str, settings: EvaluateSettings) -> None:
    (on_g1, trained_by), benchmark = ARMS[arm], read_benchmark(data / "tiles/benchmark")
    policy = load_policy(data / trained_by / "policy.safetensors") if trained_by else None
    g1 = g1_for(policy, data / "walker/walker.safetensors", settings.physics)
    cameraman, conditions = Cameraman(g1, benchmark.trials), Conditions(time_limit=settings.time_limit)
    body = cameraman.make_body if arm == FILMED else g1 if on_g1 else Rom
    outcomes = run_episodes(benchmark, body, policy, settings.seed, arm, conditions)
    write_outcomes(file, outcomes)
    if arm == FILMED:
        write_footage(file.with_name("footage.parquet"), cameraman.best(outcomes.episodes))


def run(stage: Stage, evaluate: EvaluateSettings) -> Metrics:
    cases, tables = {arm: (stage.data, arm, evaluate) for arm in ARMS}, {}
    files, benchmark = kept(stage, _write, cases, INPUTS), read_benchmark(stage.data / "tiles/benchmark")
    for arm, file in files.items():
        write_outcomes(stage.out / "episodes" / f"{arm}.parquet", outcomes := read_outcomes(file))
        tables[arm] = outcomes.episodes
    shutil.copy(files[FILMED].with_name("footage.parquet"), stage.out)

    by_time = [
        {
            "seconds": limit,
            **{arm: np.mean(table["success"] & (table["time"] <= limit)) for arm, table in tables.items()},
        }
        for limit in range(0, int(evaluate.time_limit) + 1, 2)
    ]
    write_csv(stage.out / "success_by_time.csv", by_time)
    return {
        "setup": {"benchmark": benchmark.digest(), "tiles": len(benchmark.scenes), **evaluate.physics.model_dump()},
        "arms": {arm: summarise(table) for arm, table in tables.items()},
        "rom_nav_minus_rom_hum": contrast(tables["rom_nav"], tables["rom_hum"]),
    }
