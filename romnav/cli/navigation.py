"""`romnav eval nav` and `romnav eval safety`"""

import json
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from romnav.cli import options
from romnav.cli.options import (
    Backbone,
    Figure,
    JointCount,
    Joints,
    Json,
    PolicyFile,
    Seed,
    WalkerFile,
)
from romnav.core.errors import RomnavError
from romnav.core.limits import MOST_EPISODES, MOST_HAZARDS


class Body(StrEnum):
    g1 = "g1"
    rom = "rom"


def _policy(file: Path | None, on: Body) -> Any:
    from romnav.navigation.policy import load_policy

    return load_policy(options.weights(file, "rom" if on == Body.rom else "rom_nav"))


def _g1(driver: Any, walker: Path | None, joints: Joints, physics: options.Engine) -> Any:
    from romnav.evaluate.navigation import g1_for

    return g1_for(driver, options.weights(walker, "walker"), options.physics(joints, physics))


def eval_nav(
    on: Annotated[Body, Option(help="The simulated G1, or the reduced-order model.")] = Body.g1,
    joints: JointCount = Joints.whole,
    physics: options.Physics = options.Engine.mujoco,
    scene: Annotated[Path | None, Option(help="MJCF, a mesh or a point cloud, in place of the benchmark.")] = None,
    up: options.Up = None,
    units: options.Units = None,
    save: options.Save = None,
    policy: PolicyFile = None,
    walker: WalkerFile = None,
    expert: Annotated[
        bool, Option("--expert", help="Follow the geodesic, with the map and no filter, in place of a policy.")
    ] = False,
    no_filter: Annotated[
        bool, Option("--no-filter", help="Leave out the safety filter, as the paper's Table II does.")
    ] = False,
    bundle: Annotated[
        Path | None, Option(help="Run this exported bundle's runtime on sparse clouds, in place of a policy.")
    ] = None,
    hazards: Annotated[int, Option(min=0, max=MOST_HAZARDS, help="To strew along each route.")] = 0,
    student: Annotated[
        bool, Option("--student", help="Walk on the student, with onboard sensors only. --walker then names a student.")
    ] = False,
    pose: options.Pose = None,
    depth: options.Depth = None,
    columns: options.Columns = None,
    backbone: Backbone = None,
    episodes: Annotated[int, Option(min=1, max=MOST_EPISODES)] = 1024,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Navigate to goals on unseen tiles, or in your own scene."""
    if (up or units) and not scene:
        raise RomnavError("--up and --units go with --scene")
    if expert and policy:
        raise RomnavError("give --expert or --policy, not both")
    if bundle and (expert or policy or no_filter or student or hazards or on == Body.rom):
        raise RomnavError("--bundle takes no --expert, --policy, --no-filter, --student, --hazards or --on rom")
    if on == Body.rom and (hazards or student):
        raise RomnavError("the reduced-order model has no feet: --hazards and --student need --on g1")
    if (pose or depth or columns or backbone) and not student:
        raise RomnavError("--pose, --depth, --columns and --backbone go with --student")
    from romnav.deploy.navigator import Navigator
    from romnav.evaluate.benchmark import benchmark_in, make_benchmark
    from romnav.evaluate.navigation import Conditions, run_episodes
    from romnav.evaluate.onboard import Piloted
    from romnav.evaluate.outcomes import write_outcomes
    from romnav.evaluate.statistics import summarise
    from romnav.evaluate.strewn import run_strewn
    from romnav.navigation.explorer import Explorer
    from romnav.navigation.rom import Rom
    from romnav.report.table import markdown_table
    from romnav.safety.shield import PLAIN_WALKER, STEPS_OVER
    from romnav.semantic.student import load_student
    from romnav.world.load import load_scene

    driver = None if expert or bundle else _policy(policy, on)
    if student:
        sources = options.sources(pose, depth, columns)
        legs = load_student(options.weights(walker, "student"), backbone)
        body: Any = partial(Explorer, walker=legs, physics=options.physics(joints, physics), sources=sources)
    else:
        body = Rom if on == Body.rom else _g1(driver, walker, joints, physics)
        body = partial(Explorer, **body.keywords) if hazards else body
    body = partial(Piloted, body, Navigator.load(bundle).another) if bundle else body
    benchmark = benchmark_in(load_scene(scene, up, units), seed, episodes) if scene else make_benchmark(seed, episodes)
    conditions = Conditions(filtered=not (no_filter or expert or bundle), gait=STEPS_OVER if student else PLAIN_WALKER)
    if hazards:
        outcomes = run_strewn(benchmark, hazards, body, driver, seed, conditions)
    else:
        outcomes = run_episodes(benchmark, body, driver, seed, conditions=conditions)
    if save:
        write_outcomes(save, outcomes)
    summary = summarise(outcomes.episodes)
    print(json.dumps(summary | {"benchmark": benchmark.digest()}) if as_json else markdown_table({on.value: summary}))


def eval_safety(
    joints: JointCount = Joints.whole,
    physics: options.Physics = options.Engine.mujoco,
    policy: PolicyFile = None,
    walker: WalkerFile = None,
    episodes: Annotated[int, Option(min=1, max=MOST_EPISODES, help="In each room.")] = 200,
    figure: Figure = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Cross three rooms of solid, unfamiliar and hanging obstacles, with the safety filter and without."""
    from romnav.evaluate.rooms import make_rooms
    from romnav.evaluate.safety import run_rooms, summarise_rooms
    from romnav.report.rooms import plot_rooms
    from romnav.report.table import rooms_table

    driver = _policy(policy, Body.g1)
    body, rooms = _g1(driver, walker, joints, physics), make_rooms(seed, episodes)
    outcomes = run_rooms(rooms, body, driver, seed)
    summary = summarise_rooms(outcomes)
    print(json.dumps(summary) if as_json else rooms_table(summary))
    if figure:
        plot_rooms(figure, rooms, outcomes)
