"""Measure the safety filter: in the three rooms, and on the navigation benchmark."""

from itertools import product
from pathlib import Path

from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.navigation import Conditions, g1_for, run_episodes
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.evaluate.rooms import make_rooms
from romnav.evaluate.safety import ARMS, TIME_LIMIT, summarise_rooms
from romnav.evaluate.settings import BenchmarkSettings, EvaluateSettings
from romnav.evaluate.statistics import contrast, summarise
from romnav.navigation.policy import load_policy
from romnav.report.rooms import plot_rooms
from romnav.report.table import markdown_table, rooms_table
from romnav.stages.kept import kept
from romnav.stages.stage import Metrics, Stage

INPUTS = "tiles/benchmark", "walker/walker.safetensors", "kickstart/policy.safetensors"


def _write(
    file: Path, data: Path, room: str | None, arm: str, evaluate: EvaluateSettings, safety: BenchmarkSettings
) -> None:
    """Without a room, on the navigation benchmark."""
    policy = load_policy(data / "kickstart/policy.safetensors")
    g1 = g1_for(policy, data / "walker/walker.safetensors", evaluate.physics)
    episodes = make_rooms(safety.seed, safety.episodes)[room] if room else read_benchmark(data / "tiles/benchmark")
    conditions = Conditions(ARMS[arm], min(TIME_LIMIT, evaluate.time_limit) if room else evaluate.time_limit)
    write_outcomes(file, run_episodes(episodes, g1, policy, evaluate.seed, f"{room or 'benchmark'}, {arm}", conditions))


def run(stage: Stage, evaluate: EvaluateSettings, safety: BenchmarkSettings) -> Metrics:
    rooms = make_rooms(safety.seed, safety.episodes)
    cases = {case: (stage.data, *case, evaluate, safety) for case in [(None, "filtered"), *product(rooms, ARMS)]}
    results = {case: read_outcomes(file) for case, file in kept(stage, _write, cases, INPUTS).items()}
    for (room, arm), result in results.items():
        write_outcomes(stage.out / f"episodes/{room or 'rom_nav'}_{arm}.parquet", result)
    outcomes, filtered = {room: {arm: results[room, arm] for arm in ARMS} for room in rooms}, results[None, "filtered"]
    plot_rooms(stage.out / "rooms.png", rooms, outcomes)

    unfiltered = read_outcomes(stage.data / "evaluate/episodes/rom_nav.parquet").episodes
    metrics = {
        "rooms": summarise_rooms(outcomes),
        "arms": {"rom_nav": summarise(unfiltered), "rom_nav_filtered": summarise(filtered.episodes)},
        "filtered_minus_unfiltered": contrast(filtered.episodes, unfiltered),
    }
    print(rooms_table(metrics["rooms"]), markdown_table(metrics["arms"]), sep="\n\n")
    return metrics
