"""The command line. Each command imports what it needs, so that `--help` is quick."""

import json
import os
import sys
from typing import Annotated

import typer
from typer import Option

from romnav.cli.deployment import export, replay, serve
from romnav.cli.locomotion import eval_hazards, eval_walker
from romnav.cli.navigation import eval_nav, eval_safety
from romnav.cli.options import Json
from romnav.cli.starting import demo, doctor, init, view
from romnav.cli.waypoints import eval_waypoints
from romnav.core.errors import RomnavError

app = typer.Typer(
    help="Mapless multi-storey navigation for the Unitree G1.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
evaluations = typer.Typer(help="Measure a policy.", no_args_is_help=True)
app.add_typer(evaluations, name="eval")
for command in (eval_nav, eval_safety, eval_walker, eval_hazards, eval_waypoints):
    evaluations.command(command.__name__.removeprefix("eval_"))(command)
for tool in (init, demo, doctor, view, export, replay, serve):
    app.command()(tool)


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


@app.command()
def sync() -> None:
    """Send MLflow the runs that it missed, and close those that were killed. Every stage does so first."""
    from romnav.runs.outbox import deliver_leftovers

    delivered, waiting = deliver_leftovers()
    if waiting:
        raise RomnavError(f"{waiting} run(s) could not be delivered, and are kept")
    print(f"{delivered} run(s) delivered")


def main() -> None:
    # By default torch's idle threads spin for milliseconds, on the cores that MuJoCo and the kernels need next.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    try:
        app(prog_name="romnav")
    except (RomnavError, OSError) as error:
        sys.exit(f"romnav: {error}")
