"""Run RoM-Nav on the G1, without the filter, through suites beyond the benchmark."""

from romnav.core.tables import write_csv
from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.navigation import g1_for, run_episodes
from romnav.evaluate.outcomes import write_outcomes
from romnav.evaluate.robustness import suites
from romnav.evaluate.settings import BenchmarkSettings, EvaluateSettings
from romnav.evaluate.statistics import summarise
from romnav.navigation.policy import load_policy
from romnav.stages.stage import Metrics, Stage


def run(stage: Stage, evaluate: EvaluateSettings, robustness: BenchmarkSettings) -> Metrics:
    policy, benchmark = (
        load_policy(stage.data / "kickstart/policy.safetensors"),
        read_benchmark(stage.data / "tiles/benchmark"),
    )
    g1, metrics = g1_for(policy, stage.data / "walker/walker.safetensors", evaluate.physics), {}
    for name, suite, conditions in suites(benchmark, robustness.seed, robustness.episodes, evaluate.time_limit):
        outcomes = run_episodes(suite, g1, policy, evaluate.seed, name, conditions)
        write_outcomes(stage.out / f"episodes/{name.replace(' ', '_')}.parquet", outcomes)
        metrics[name] = summarise(outcomes.episodes)
    write_csv(
        stage.out / "success.csv", [{"suite": name, "success": row["all"]["success"]} for name, row in metrics.items()]
    )
    return metrics
