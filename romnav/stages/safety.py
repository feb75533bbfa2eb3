"""Measure the safety filter: in the three rooms, and on the navigation benchmark."""

from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.navigation import Conditions, g1_for, run_episodes
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.evaluate.rooms import make_rooms
from romnav.evaluate.safety import TIME_LIMIT, run_rooms, summarise_rooms
from romnav.evaluate.settings import BenchmarkSettings, EvaluateSettings
from romnav.evaluate.statistics import contrast, summarise
from romnav.navigation.policy import load_policy
from romnav.report.rooms import plot_rooms
from romnav.report.table import markdown_table, rooms_table
from romnav.stages.stage import Metrics, Stage


def run(stage: Stage, evaluate: EvaluateSettings, safety: BenchmarkSettings) -> Metrics:
    walker, policy = stage.data / "walker/walker.safetensors", load_policy(stage.data / "kickstart/policy.safetensors")
    g1 = g1_for(policy, walker, evaluate.physics)
    rooms = make_rooms(safety.seed, safety.episodes)
    outcomes = run_rooms(rooms, g1, policy, evaluate.seed, min(TIME_LIMIT, evaluate.time_limit))
    for room, arms in outcomes.items():
        for arm, outcome in arms.items():
            write_outcomes(stage.out / f"episodes/{room}_{arm}.parquet", outcome)
    plot_rooms(stage.out / "rooms.png", rooms, outcomes)

    benchmark = read_benchmark(stage.data / "tiles/benchmark")
    filtered = run_episodes(
        benchmark, g1, policy, evaluate.seed, "rom_nav, filtered", Conditions(True, evaluate.time_limit)
    )
    write_outcomes(stage.out / "episodes/rom_nav_filtered.parquet", filtered)
    unfiltered = read_outcomes(stage.data / "evaluate/episodes/rom_nav.parquet").episodes
    metrics = {
        "rooms": summarise_rooms(outcomes),
        "arms": {"rom_nav": summarise(unfiltered), "rom_nav_filtered": summarise(filtered.episodes)},
        "filtered_minus_unfiltered": contrast(filtered.episodes, unfiltered),
    }
    print(rooms_table(metrics["rooms"]), markdown_table(metrics["arms"]), sep="\n\n")
    return metrics
