"""`romnav eval waypoints`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from romnav.cli import options
from romnav.cli.options import Backbone, Figure, JointCount, Joints, Json, Perturbation, PolicyFile, Seed, not_nan
from romnav.core.errors import RomnavError
from romnav.core.limits import MOST_EPISODES, MOST_HAZARDS

EPISODES = 300


class Plan(StrEnum):
    replan = "replan"
    replay = "replay"


class Student(StrEnum):
    student = "student"
    elevation = "elevation"


def eval_waypoints(
    plan: Annotated[Plan, Option(help="The scripted planner decides afresh, or replays its first plan.")] = Plan.replan,
    open_loop: Annotated[bool, Option("--open-loop", help="Hold each command for a fixed time.")] = False,
    arm: Annotated[Student, Option(help="`elevation` has no semantic branch.")] = Student.student,
    hazards: Annotated[int, Option(min=0, max=MOST_HAZARDS, help="Along each route.")] = 5,
    perturbation: Perturbation = 1.0,
    pose: options.Pose = None,
    depth: options.Depth = None,
    columns: options.Columns = None,
    navila: Annotated[str | None, Option(help="HOST:PORT of your server, in place of the scripted planner.")] = None,
    timeout: Annotated[float, Option(min=0.01, max=3600, callback=not_nan, help="Seconds for each answer.")] = 60.0,
    file: Annotated[Path | None, Option(help="VLN-CE-Isaac episodes, in place of generated ones.")] = None,
    scenes: Annotated[Path | None, Option(help="The folder of its scenes; by default the file's own.")] = None,
    write: Annotated[Path | None, Option(help="A new folder for the generated episodes and their scenes.")] = None,
    figure: Figure = None,
    save: options.Save = None,
    joints: JointCount = Joints.whole,
    physics: options.Physics = options.Engine.mujoco,
    policy: PolicyFile = None,
    backbone: Backbone = None,
    episodes: Annotated[int | None, Option(min=1, max=MOST_EPISODES, help="300, or all of a file's.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Follow waypoints through hazards indoors, with anti-deviation or in open loop."""
    if navila and plan == Plan.replay:
        raise RomnavError("--plan replay is the scripted planner's; a NaVILA server decides afresh each time")
    if open_loop and (pose or depth or columns):
        raise RomnavError("--open-loop uses no pose, so it takes no --pose, --depth or --columns")
    if (scenes and not file) or (write and file):
        raise RomnavError("--scenes goes with --file, and --write without it")
    if write and write.exists() and (write.is_file() or any(write.iterdir())):
        raise RomnavError(f"--write must name a new or empty folder, not {write}")
    from romnav.evaluate.errand_files import read_errands, write_errands
    from romnav.evaluate.errands import make_errands
    from romnav.evaluate.outcomes import write_outcomes
    from romnav.evaluate.waypoint_scores import summarise_walks
    from romnav.evaluate.waypoints import Setup, run_errands
    from romnav.report.table import walks_table
    from romnav.report.waypoint_routes import plot_walks
    from romnav.semantic.student import load_student
    from romnav.waypoints.navila import server_at

    server, sources = server_at(navila, timeout) if navila else None, options.sources(pose, depth, columns)
    errands = read_errands(file, scenes or file.parent, episodes) if file else make_errands(seed, episodes or EPISODES)
    student = load_student(options.weights(policy, arm), backbone)
    if write:
        write_errands(write, errands)
    setup = Setup(plan == Plan.replay, open_loop, perturbation, hazards, sources, server)
    outcomes = run_errands(errands, student, setup, options.physics(joints, physics), seed)
    planner, execution = "NaVILA" if server else f"scripted, {plan}", "open loop" if open_loop else "anti-deviation"
    summary = summarise_walks(outcomes.episodes) | {"planner": planner}
    print(json.dumps(summary) if as_json else walks_table({f"{planner}, {execution}": summary}))
    if save:
        write_outcomes(save, outcomes)
    if figure:
        plot_walks(figure, errands, {planner: {execution: outcomes}}, hazards, seed)
