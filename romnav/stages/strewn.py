"""Run RoM-Nav and the safety filter among hazards: over the student, and over the plain walker."""

from functools import partial
from pathlib import Path
from typing import Any

from romnav.evaluate.benchmark import Benchmark, read_benchmark
from romnav.evaluate.navigation import Conditions
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.evaluate.settings import EvaluateSettings, StrewnSettings
from romnav.evaluate.statistics import contrast, summarise
from romnav.evaluate.strewn import run_strewn
from romnav.locomotion.walker import load_walker
from romnav.navigation.explorer import Explorer
from romnav.navigation.policy import load_policy
from romnav.pose.localiser import ONBOARD
from romnav.report.table import markdown_table
from romnav.safety.shield import PLAIN_WALKER, STEPS_OVER, Gait
from romnav.semantic.student import load_student
from romnav.stages.kept import kept
from romnav.stages.stage import Metrics, Stage

ARMS: dict[str, tuple[str, Any, Any, Gait]] = {  # the file, its loader, the sources of pose, and the gait
    "over_walker": ("walker/walker", load_walker, None, PLAIN_WALKER),
    "over_student": ("students/student", load_student, ONBOARD, STEPS_OVER),
}


def run(stage: Stage, evaluate: EvaluateSettings, strewn: StrewnSettings) -> Metrics:
    cases, tables = {arm: (stage.data, arm, evaluate, strewn) for arm in ARMS}, {}
    inputs = ["tiles/benchmark", "kickstart/policy.safetensors", *(f"{name}.safetensors" for name, *_ in ARMS.values())]
    for arm, file in kept(stage, _write, cases, inputs).items():
        write_outcomes(stage.out / f"episodes/{arm}.parquet", outcomes := read_outcomes(file))
        tables[arm] = outcomes.episodes
    arms = {arm: summarise(table) for arm, table in tables.items()}
    print(markdown_table(arms))
    return {"arms": arms, "student_minus_walker": contrast(tables["over_student"], tables["over_walker"])}


def _write(file: Path, data: Path, arm: str, evaluate: EvaluateSettings, strewn: StrewnSettings) -> None:
    (name, load, sources, gait), (scenes, trials) = ARMS[arm], read_benchmark(data / "tiles/benchmark")
    body = partial(Explorer, walker=load(data / f"{name}.safetensors"), physics=evaluate.physics, sources=sources)
    policy = load_policy(data / "kickstart/policy.safetensors")
    benchmark = Benchmark(scenes, trials[: strewn.episodes])
    conditions = Conditions(True, evaluate.time_limit, gait=gait)
    write_outcomes(file, run_strewn(benchmark, strewn.hazards, body, policy, evaluate.seed, conditions))
