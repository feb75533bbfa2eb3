"""Run RoM-Nav on the G1, without the filter, through suites beyond the benchmark."""

from pathlib import Path
from typing import Any

from romnav.core.tables import write_csv
from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.navigation import g1_for, run_episodes
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.evaluate.robustness import suites
from romnav.evaluate.settings import BenchmarkSettings, EvaluateSettings
from romnav.evaluate.statistics import summarise
from romnav.navigation.policy import load_policy
from romnav.stages.kept import kept
from romnav.stages.stage import Metrics, Stage

INPUTS = "tiles/benchmark", "walker/walker.safetensors", "kickstart/policy.safetensors"


def _suites(data: Path, evaluate: EvaluateSettings, robustness: BenchmarkSettings) -> dict[str, Any]:
    return suites(read_benchmark(data / "tiles/benchmark"), robustness.seed, robustness.episodes, evaluate.time_limit)


def _write(file: Path, name: str, data: Path, evaluate: EvaluateSettings, robustness: BenchmarkSettings) -> None:
    (make, conditions), policy = (
        _suites(data, evaluate, robustness)[name],
        load_policy(data / "kickstart/policy.safetensors"),
    )
    g1 = g1_for(policy, data / "walker/walker.safetensors", evaluate.physics)
    write_outcomes(file, run_episodes(make(), g1, policy, evaluate.seed, name, conditions))


def run(stage: Stage, evaluate: EvaluateSettings, robustness: BenchmarkSettings) -> Metrics:
    given, metrics = (stage.data, evaluate, robustness), {}
    for name, file in kept(stage, _write, {name: (name, *given) for name in _suites(*given)}, INPUTS).items():
        write_outcomes(stage.out / f"episodes/{name.replace(' ', '_')}.parquet", outcomes := read_outcomes(file))
        metrics[name] = summarise(outcomes.episodes)
    write_csv(
        stage.out / "success.csv", [{"suite": name, "success": row["all"]["success"]} for name, row in metrics.items()]
    )
    return metrics
