"""Run every arm of the waypoint benchmark through the same episodes."""

from romnav.evaluate.errand_files import write_errands
from romnav.evaluate.errands import Errand, make_errands
from romnav.evaluate.outcomes import Outcomes, read_outcomes, write_outcomes
from romnav.evaluate.settings import WaypointSettings
from romnav.evaluate.waypoint_arms import Arm, arms_at, summarise_arms
from romnav.evaluate.waypoints import run_errands
from romnav.report.table import walks_table
from romnav.report.waypoint_routes import plot_walks
from romnav.semantic.student import load_student
from romnav.stages.kept import kept
from romnav.stages.stage import Metrics, Stage


def run(stage: Stage, waypoints: WaypointSettings) -> Metrics:
    errands = make_errands(waypoints.seed, waypoints.episodes)
    write_errands(stage.out / "errands", errands)
    outcomes = {arm: _outcomes(stage, errands, arm, waypoints) for arm in arms_at(waypoints.perturbations)}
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


def _outcomes(stage: Stage, errands: list[Errand], arm: Arm, settings: WaypointSettings) -> Outcomes:
    file = stage.data / f"students/{arm.student}.safetensors"

    def walk() -> Outcomes:
        return run_errands(errands, load_student(file), arm.setup(settings.time_limit), settings.physics, settings.seed)

    return read_outcomes(kept(stage, __file__, [file], (arm, settings), lambda path: write_outcomes(path, walk())))
