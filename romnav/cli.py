"""The command line. Each command imports what it needs, so that `--help` is quick."""

import json
import math
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from romnav.core.errors import RomnavError

app = typer.Typer(
    help="Mapless multi-storey navigation for the Unitree G1.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluations = typer.Typer(help="Measure a policy.", no_args_is_help=True)
app.add_typer(evaluations, name="eval")

PUBLISHED_TIMESTEP = 0.005  # s
MOST_EPISODES = 100_000


class Body(StrEnum):
    g1 = "g1"
    rom = "rom"


class Joints(StrEnum):
    whole = "29"
    legs = "12"


class Arm(StrEnum):
    student = "student"
    oracle = "oracle"
    elevation = "elevation"
    blanked = "blanked"
    walker = "walker"


Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, Option(min=0, help="0 is for reports; tune on another.")]
JointCount = Annotated[Joints, Option(help="With 12, the upper body is rigid.")]
PolicyFile = Annotated[Path | None, Option(help="In place of the shipped policy.")]
WalkerFile = Annotated[Path | None, Option(help="In place of the shipped walker.")]


def _not_nan(value: float) -> float:
    if math.isnan(value):
        raise typer.BadParameter("it is not a number")
    return value


def _physics(joints: Joints) -> Any:
    from romnav.robot.settings import PhysicsSettings

    return PhysicsSettings.model_validate({"joints": int(joints), "timestep": PUBLISHED_TIMESTEP})


def _policy(file: Path | None, on: Body) -> Any:
    from romnav.learn.weights import SHIPPED
    from romnav.navigation.policy import load_policy

    return load_policy(file or SHIPPED / f"{'rom' if on == Body.rom else 'rom_nav'}.safetensors")


def _g1(driver: Any, walker: Path | None, joints: Joints) -> Any:
    from romnav.evaluate.navigation import g1_for
    from romnav.learn.weights import SHIPPED

    return g1_for(driver, walker or SHIPPED / "walker.safetensors", _physics(joints))


@evaluations.command("nav")
def eval_nav(
    on: Annotated[Body, Option(help="The simulated G1, or the reduced-order model.")] = Body.g1,
    joints: JointCount = Joints.whole,
    scene: Annotated[Path | None, Option(help="An MJCF file, in place of the benchmark's tiles.")] = None,
    policy: PolicyFile = None,
    walker: WalkerFile = None,
    expert: Annotated[
        bool, Option("--expert", help="Follow the geodesic, with the map and no filter, in place of a policy.")
    ] = False,
    no_filter: Annotated[
        bool, Option("--no-filter", help="Leave out the safety filter, as the paper's Table II does.")
    ] = False,
    episodes: Annotated[int, Option(min=1, max=MOST_EPISODES)] = 1024,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Navigate to goals on unseen tiles, or in your own scene."""
    if expert and policy:
        raise RomnavError("give --expert or --policy, not both")
    from romnav.evaluate.benchmark import benchmark_in, make_benchmark
    from romnav.evaluate.navigation import Conditions, run_episodes
    from romnav.evaluate.statistics import summarise
    from romnav.navigation.rom import Rom
    from romnav.report.table import markdown_table
    from romnav.world.load import load_scene

    driver = None if expert else _policy(policy, on)
    body = _g1(driver, walker, joints) if on == Body.g1 else Rom
    benchmark = benchmark_in(load_scene(scene), seed, episodes) if scene else make_benchmark(seed, episodes)
    conditions = Conditions(filtered=not (no_filter or expert))
    summary = summarise(run_episodes(benchmark, body, driver, seed, conditions=conditions).episodes)
    print(json.dumps(summary | {"benchmark": benchmark.digest()}) if as_json else markdown_table({on.value: summary}))


@evaluations.command("safety")
def eval_safety(
    joints: JointCount = Joints.whole,
    policy: PolicyFile = None,
    walker: WalkerFile = None,
    episodes: Annotated[int, Option(min=1, max=MOST_EPISODES, help="In each room.")] = 200,
    figure: Annotated[Path | None, Option(help="A PNG file for the routes, collisions and barrier.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Cross three rooms of solid, unfamiliar and hanging obstacles, with the safety filter and without."""
    if figure and not (figure.suffix == ".png" and figure.parent.is_dir()):
        raise RomnavError(f"--figure must name a .png file in a folder that exists, not {figure}")
    from romnav.evaluate.rooms import make_rooms
    from romnav.evaluate.safety import run_rooms, summarise_rooms
    from romnav.report.rooms import plot_rooms
    from romnav.report.table import rooms_table

    driver = _policy(policy, Body.g1)
    body, rooms = _g1(driver, walker, joints), make_rooms(seed, episodes)
    outcomes = run_rooms(rooms, body, driver, seed)
    summary = summarise_rooms(outcomes)
    print(json.dumps(summary) if as_json else rooms_table(summary))
    if figure:
        plot_rooms(figure, rooms, outcomes)


@evaluations.command("walker")
def eval_walker(
    rise: Annotated[float, Option(min=0.01, max=0.5, callback=_not_nan, help="Of one step, in metres.")] = 0.16,
    run: Annotated[float, Option(min=0.1, max=2.0, callback=_not_nan, help="Of one step, in metres.")] = 0.3,
    steps: Annotated[int, Option(min=1, max=200)] = 16,
    joints: JointCount = Joints.whole,
    policy: WalkerFile = None,
    episodes: Annotated[int, Option(min=1, max=10_000, help="In each direction.")] = 200,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Walk up and down a flight of stairs, and track velocities on level ground."""
    from romnav.evaluate.walker import evaluate_walker
    from romnav.learn.weights import SHIPPED
    from romnav.locomotion.walker import load_walker

    walker = load_walker(policy or SHIPPED / "walker.safetensors")
    result = evaluate_walker(walker, _physics(joints), episodes, seed, steps=steps, rise=rise, run=run)
    print(json.dumps(result) if as_json else "\n".join(f"{name:15} {value:.4g}" for name, value in result.items()))


@evaluations.command("hazards")
def eval_hazards(
    arm: Annotated[Arm, Option(help="`blanked` is the student with its colour image hidden.")] = Arm.student,
    level: Annotated[int, Option(min=1, max=3)] = 2,
    perturbation: Annotated[float, Option(min=0, max=3, callback=_not_nan, help="1 is the paper's 1×.")] = 0.0,
    joints: JointCount = Joints.whole,
    policy: PolicyFile = None,
    backbone: Annotated[str | None, Option(help="A folder that holds DINOv2-S, in place of the hub's.")] = None,
    episodes: Annotated[int, Option(min=1, max=10_000, help="On each terrain.")] = 120,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Cross corridors of uneven ground, stairs, stakes and stones without touching a hazard."""
    from romnav.evaluate.hazard_arms import SHIPPED_AS, load_arm
    from romnav.evaluate.hazards import TIME_LIMIT, run_level, summarise_level
    from romnav.evaluate.settings import HazardSettings
    from romnav.learn.weights import SHIPPED
    from romnav.report.hazard_table import terrains_table

    stepper = load_arm(arm, policy or SHIPPED / f"{SHIPPED_AS.get(arm, arm)}.safetensors", backbone)
    settings = HazardSettings.model_construct(
        seed=seed, episodes=episodes, time_limit=TIME_LIMIT, physics=_physics(joints)
    )
    summary = summarise_level(run_level(stepper, level, perturbation, settings))
    print(json.dumps(summary) if as_json else terrains_table(summary))


@app.command()
def bench(as_json: Json = False) -> None:
    """Time the hot paths beside their peers, on one core."""
    from tabulate import tabulate

    from romnav.evaluate.speed import run_benchmarks

    results = run_benchmarks()
    rows = [{"benchmark": name, **row} for name, row in results.items()]
    print(json.dumps(results) if as_json else tabulate(rows, "keys", "github", floatfmt=".2f"))


@app.command()
def stage(name: str, profile: Annotated[str, Option(help="A file in configs/.")] = "quick") -> None:
    """Run one stage of the DAG, as `dvc repro` does."""
    from romnav.stages.launch import launch

    launch(name, profile)


def main() -> None:
    # By default torch's idle threads spin for milliseconds, on the cores that MuJoCo and the kernels need next.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    try:
        app(prog_name="romnav")
    except (RomnavError, OSError) as error:
        sys.exit(f"romnav: {error}")
