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


class Body(StrEnum):
    g1 = "g1"
    rom = "rom"


class Joints(StrEnum):
    whole = "29"
    legs = "12"


Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, Option(min=0, help="0 is for reports; tune on another.")]
JointCount = Annotated[Joints, Option(help="With 12, the upper body is rigid.")]


def _not_nan(value: float) -> float:
    if math.isnan(value):
        raise typer.BadParameter("it is not a number")
    return value


def _physics(joints: Joints) -> Any:
    from romnav.robot.settings import PhysicsSettings

    return PhysicsSettings.model_validate({"joints": int(joints), "timestep": PUBLISHED_TIMESTEP})


@evaluations.command("nav")
def eval_nav(
    on: Annotated[Body, Option(help="The simulated G1, or the reduced-order model.")] = Body.g1,
    joints: JointCount = Joints.whole,
    scene: Annotated[Path | None, Option(help="An MJCF file, in place of the benchmark's tiles.")] = None,
    policy: Annotated[Path | None, Option(help="In place of the shipped policy.")] = None,
    walker: Annotated[Path | None, Option(help="In place of the shipped walker.")] = None,
    expert: Annotated[
        bool, Option("--expert", help="Follow the geodesic, with the map, in place of a policy.")
    ] = False,
    no_filter: Annotated[
        bool, Option("--no-filter", help="No safety filter exists yet, so this changes nothing.")
    ] = False,
    episodes: Annotated[int, Option(min=1, max=100_000)] = 1024,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Navigate to goals on unseen tiles, or in your own scene."""
    if expert and policy:
        raise RomnavError("give --expert or --policy, not both")
    from functools import partial

    from romnav.evaluate.benchmark import benchmark_in, make_benchmark
    from romnav.evaluate.navigation import MakeBody, run_episodes
    from romnav.evaluate.statistics import summarise
    from romnav.learn.weights import SHIPPED
    from romnav.locomotion.walker import Walker
    from romnav.navigation.humanoid import Humanoid
    from romnav.navigation.policy import load_policy
    from romnav.navigation.rom import Rom
    from romnav.report.table import markdown_table
    from romnav.world.load import load_scene

    driver = (
        None if expert else load_policy(policy or SHIPPED / f"{'rom' if on == Body.rom else 'rom_nav'}.safetensors")
    )
    body: MakeBody = Rom
    if on == Body.g1:
        walker = walker or SHIPPED / "walker.safetensors"
        body = partial(Humanoid, walker=Walker(walker), physics=_physics(joints))
        if driver:
            driver.require_walker(walker)
    benchmark = benchmark_in(load_scene(scene), seed, episodes) if scene else make_benchmark(seed, episodes)
    summary = summarise(run_episodes(benchmark, body, driver, seed).episodes)
    print(json.dumps(summary | {"benchmark": benchmark.digest()}) if as_json else markdown_table({on.value: summary}))


@evaluations.command("walker")
def eval_walker(
    rise: Annotated[float, Option(min=0.01, max=0.5, callback=_not_nan, help="Of one step, in metres.")] = 0.16,
    run: Annotated[float, Option(min=0.1, max=2.0, callback=_not_nan, help="Of one step, in metres.")] = 0.3,
    steps: Annotated[int, Option(min=1, max=200)] = 16,
    joints: JointCount = Joints.whole,
    policy: Annotated[Path | None, Option(help="In place of the shipped walker.")] = None,
    episodes: Annotated[int, Option(min=1, max=10_000, help="In each direction.")] = 200,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Walk up and down a flight of stairs, and track velocities on level ground."""
    from romnav.evaluate.walker import evaluate_walker
    from romnav.learn.weights import SHIPPED
    from romnav.locomotion.walker import Walker

    walker = Walker(policy or SHIPPED / "walker.safetensors")
    result = evaluate_walker(walker, _physics(joints), episodes, seed, steps=steps, rise=rise, run=run)
    print(json.dumps(result) if as_json else "\n".join(f"{name:15} {value:.4g}" for name, value in result.items()))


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
