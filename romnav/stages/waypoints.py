"""Run every arm of the waypoint benchmark through the same episodes."""

from functools import cache
from pathlib import Path

from romnav.evaluate.errand_files import write_errands
from romnav.evaluate.errands import make_errands
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.evaluate.settings import WaypointSettings
from romnav.evaluate.waypoint_arms import Arm, arms_at, summarise_arms
from romnav.evaluate.waypoints import run_errands
from romnav.report.table import walks_table
from romnav.report.waypoint_routes import plot_walks
from romnav.semantic.student import load_student
from romnav.stages.kept import kept
from romnav.stages.stage import Metrics, Stage

_errands = cache(make_errands)  # each arm needs the same


def run(stage: Stage, waypoints: WaypointSettings) -> Metrics:
    errands = _errands(waypoints.seed, waypoints.episodes)
    write_errands(stage.out / "errands", errands)
    cases = {arm: (stage.data, arm, waypoints) for arm in arms_at(waypoints.perturbations)}
    files = kept(stage, _write, cases, sorted({f"students/{arm.student}.safetensors" for arm in cases}))
    outcomes = {arm: read_outcomes(file) for arm, file in files.items()}
    for arm, outcome in outcomes.items():
        write_outcomes(stage.out / f"episodes/{arm.name()}.parquet", outcome)
    headline = Arm(perturbation=waypoints.perturbations[-1])
    rows = {
        f"scripted, {plan}": {
            title: outcomes[headline._replace(plan=plan, open_loop=open_loop)]
            for title, open_loop in (("anti-deviation", False), ("open loop", True))
        }
        for plan in ("replan", "replay")
    }
    plot_walks(stage.out / "routes.png", errands, rows, headline.hazards, waypoints.seed)
    metrics = summarise_arms({arm: outcome.episodes for arm, outcome in outcomes.items()})
    print(walks_table(metrics["arms"]))
    return metrics


def _write(file: Path, data: Path, arm: Arm, settings: WaypointSettings) -> None:
    errands, student = (
        _errands(settings.seed, settings.episodes),
        load_student(data / f"students/{arm.student}.safetensors"),
    )
    write_outcomes(file, run_errands(errands, student, arm.setup(settings.time_limit), settings.physics, settings.seed))
