"""`romnav eval walker` and `romnav eval hazards`"""

import json
from enum import StrEnum
from typing import Annotated

from typer import Option

from romnav.cli import options
from romnav.cli.options import (
    Backbone,
    JointCount,
    Joints,
    Json,
    Perturbation,
    PolicyFile,
    Seed,
    WalkerFile,
    not_nan,
)


class Arm(StrEnum):
    student = "student"
    oracle = "oracle"
    elevation = "elevation"
    blanked = "blanked"
    walker = "walker"


def eval_walker(
    rise: Annotated[float, Option(min=0.01, max=0.5, callback=not_nan, help="Of one step, in metres.")] = 0.16,
    run: Annotated[float, Option(min=0.1, max=2.0, callback=not_nan, help="Of one step, in metres.")] = 0.3,
    steps: Annotated[int, Option(min=1, max=200)] = 16,
    joints: JointCount = Joints.whole,
    physics: options.Physics = options.Engine.mujoco,
    policy: WalkerFile = None,
    episodes: Annotated[int, Option(min=1, max=10_000, help="In each direction.")] = 200,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Walk up and down a flight of stairs, and track velocities on level ground."""
    from romnav.evaluate.walker import evaluate_walker
    from romnav.locomotion.walker import load_walker

    walker = load_walker(options.weights(policy, "walker"))
    result = evaluate_walker(walker, options.physics(joints, physics), episodes, seed, steps=steps, rise=rise, run=run)
    print(json.dumps(result) if as_json else "\n".join(f"{name:15} {value:.4g}" for name, value in result.items()))


def eval_hazards(
    arm: Annotated[Arm, Option(help="`blanked` is the student with its colour image hidden.")] = Arm.student,
    level: Annotated[int, Option(min=1, max=3)] = 2,
    perturbation: Perturbation = 0.0,
    joints: JointCount = Joints.whole,
    physics: options.Physics = options.Engine.mujoco,
    policy: PolicyFile = None,
    backbone: Backbone = None,
    episodes: Annotated[int, Option(min=1, max=10_000, help="On each terrain.")] = 120,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Cross corridors of uneven ground, stairs, stakes and stones without touching a hazard."""
    from romnav.evaluate.hazard_arms import SHIPPED_AS, load_arm
    from romnav.evaluate.hazards import TIME_LIMIT, run_level, summarise_level
    from romnav.evaluate.settings import HazardSettings
    from romnav.report.hazard_table import terrains_table

    stepper = load_arm(arm, options.weights(policy, SHIPPED_AS.get(arm, arm)), backbone)
    settings = HazardSettings.model_construct(
        seed=seed, episodes=episodes, time_limit=TIME_LIMIT, physics=options.physics(joints, physics)
    )
    summary = summarise_level(run_level(stepper, level, perturbation, settings))
    print(json.dumps(summary) if as_json else terrains_table(summary))
