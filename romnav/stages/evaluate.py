"""Run every arm through the same benchmark episodes."""

import numpy as np

from romnav.core.tables import write_csv
from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.footage import Cameraman
from romnav.evaluate.navigation import Conditions, MakeBody, g1_for, run_episodes
from romnav.evaluate.outcomes import write_outcomes
from romnav.evaluate.settings import EvaluateSettings
from romnav.evaluate.statistics import contrast, summarise
from romnav.navigation.policy import Policy, load_policy
from romnav.navigation.rom import Rom
from romnav.stages.stage import Metrics, Stage


def run(stage: Stage, evaluate: EvaluateSettings) -> Metrics:
    benchmark, walker = (read_benchmark(stage.data / "tiles/benchmark"), stage.data / "walker/walker.safetensors")
    rom, kickstarted = (load_policy(stage.data / name / "policy.safetensors") for name in ("rom", "kickstart"))
    g1 = g1_for(kickstarted, walker, evaluate.physics)
    cameraman = Cameraman(g1, benchmark.trials)
    arms: dict[str, tuple[MakeBody, Policy | None]] = {
        "expert_cyl": (Rom, None),
        "expert_hum": (g1, None),
        "rom_cyl": (Rom, rom),
        "rom_hum": (g1, rom),
        "rom_nav": (cameraman.make_body, kickstarted),
    }
    tables = {}
    for arm, (body, policy) in arms.items():
        outcomes = run_episodes(benchmark, body, policy, evaluate.seed, arm, Conditions(time_limit=evaluate.time_limit))
        write_outcomes(stage.out / "episodes" / f"{arm}.parquet", outcomes)
        tables[arm] = outcomes.episodes
    cameraman.write_best(stage.out / "footage.parquet", tables["rom_nav"])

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
