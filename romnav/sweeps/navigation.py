"""Sweeps of navigation: what they may change, and how a trial is trained and judged."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import torch
from pydantic import Field

from romnav.core.files import file_digest
from romnav.core.tables import write_csv
from romnav.evaluate.benchmark import Benchmark, read_benchmark
from romnav.evaluate.navigation import Conditions, g1_for, run_episodes
from romnav.evaluate.outcomes import read_outcomes, write_outcomes
from romnav.evaluate.settings import EvaluateSettings
from romnav.evaluate.statistics import groups, scores
from romnav.learn.curves import Row
from romnav.locomotion.gaits import GaitLibrary
from romnav.locomotion.walker import load_walker
from romnav.navigation.kickstart import train_on_g1
from romnav.navigation.policy import Policy, load_policy
from romnav.navigation.rom import Rom
from romnav.navigation.settings import KickstartSettings, RomSettings, TaskSettings
from romnav.navigation.train_rom import train_rom
from romnav.perception.vae import Encoder, load_encoder
from romnav.sweeps import definition
from romnav.sweeps.chain import CURVES, EPISODES, POLICY, Chain, Job
from romnav.sweeps.definition import Trial
from romnav.sweeps.summary import Yardstick
from romnav.world.atlas import Atlas
from romnav.world.store import read_scenes

FOLDER = Path("configs/sweeps")
METRICS = ("sr45", "sr120", "t2g", "spl", "falls", "collisions")
YARDSTICK = Yardstick(
    lambda file: read_outcomes(file).episodes,
    lambda episodes: {name: column for name, column in scores(episodes).items() if name in METRICS},
    groups,
    ("cross_level", "sr45"),
)


class Arm(definition.Arm):
    train: Literal["rom", "kickstart", "single_stage"] = "rom"
    body: Literal["rom", "g1"] = "rom"  # in the evaluation
    paper: dict[Literal["sr45", "sr120", "t2g", "spl"], float] = Field(default_factory=dict)  # type: ignore[assignment]


class Recipe(definition.Recipe):
    seeded: ClassVar = ("rom", "kickstart")
    arm: ClassVar = Arm
    task: TaskSettings
    rom: RomSettings
    kickstart: KickstartSettings
    evaluate: EvaluateSettings


class Inputs(NamedTuple):
    tiles: Path
    encoders: dict[str, Path]
    walker: Path
    gaits: Path
    benchmark: Path
    episodes: int  # the first of the benchmark's


class Planner:
    def __init__(self, store: Path, inputs: Inputs) -> None:
        self._store, self.inputs = store, inputs
        self.files = [inputs.tiles, *inputs.encoders.values(), inputs.walker, inputs.gaits, inputs.benchmark]

    def jobs_of(self, trial: Trial) -> Chain:
        recipe, arm, jobs = trial.recipe, trial.arm, Chain(self._store, trial)
        world, legs, benchmark = self._digests
        if arm.train == "single_stage":
            jobs.add(_single_stage, world, legs, recipe.task, recipe.rom.network, recipe.kickstart)
        else:
            jobs.add(_rom, world, recipe.task, recipe.rom)
        if arm.train == "kickstart":
            jobs.add(_kickstart, legs, recipe.kickstart)
        jobs.add(_evaluation, benchmark, self.inputs.episodes, recipe.evaluate, arm.body == "g1" and legs)
        return jobs

    @cached_property
    def _digests(self) -> list[list[str]]:
        inputs = self.inputs
        groups = (
            [*sorted(inputs.tiles.iterdir()), *inputs.encoders.values()],
            [inputs.walker, inputs.gaits],
            sorted(inputs.benchmark.iterdir()),
        )
        return [list(map(file_digest, files)) for files in groups]


def _encoders(inputs: Inputs) -> dict[str, Encoder]:
    return {name: load_encoder(file) for name, file in inputs.encoders.items()}


def _keep(job: Job, policy: Policy, curves: list[Row]) -> None:
    policy.save(job.folder / POLICY)
    write_csv(job.folder / CURVES, curves)


def _rom(job: Job, inputs: Inputs) -> None:
    atlas, recipe = Atlas(read_scenes(inputs.tiles)), job.trial.recipe
    _keep(job, *train_rom(atlas, _encoders(inputs), recipe.task, recipe.rom, job.checkpoint(), lambda row: None))


def _on_g1(job: Job, inputs: Inputs, policy: Policy, recipe: Recipe) -> None:
    world = Atlas(read_scenes(inputs.tiles)), load_walker(inputs.walker), GaitLibrary(inputs.gaits)
    curves = train_on_g1(policy, *world, recipe.task, recipe.kickstart, job.checkpoint(), lambda row: None)
    policy.trained_with["walker"] = file_digest(inputs.walker)
    _keep(job, policy, curves)


def _kickstart(job: Job, inputs: Inputs) -> None:
    assert job.after
    _on_g1(job, inputs, load_policy(job.after / POLICY), job.trial.recipe)


def _single_stage(job: Job, inputs: Inputs) -> None:
    """Plain PPO on the G1, with twice the kickstart's samples."""
    recipe, settings = job.trial.recipe, job.trial.recipe.kickstart
    ppo = settings.ppo.model_copy(update={"iterations": 2 * settings.ppo.iterations})
    plain = settings.model_copy(update={"ppo": ppo, "first_kl_weight": 0.0, "last_kl_weight": 0.0})
    torch.manual_seed(settings.seed)
    _on_g1(job, inputs, Policy(_encoders(inputs), recipe.rom.network), recipe.model_copy(update={"kickstart": plain}))


def _evaluation(job: Job, inputs: Inputs) -> None:
    assert job.after
    policy, settings = load_policy(job.after / POLICY), job.trial.recipe.evaluate
    scenes, trials = read_benchmark(inputs.benchmark)
    body = g1_for(policy, inputs.walker, settings.physics) if job.trial.arm.body == "g1" else Rom
    benchmark, conditions = Benchmark(scenes, trials[: inputs.episodes]), Conditions(time_limit=settings.time_limit)
    write_outcomes(job.folder / EPISODES, run_episodes(benchmark, body, policy, settings.seed, conditions=conditions))
