"""The trainings and evaluations behind trials. Each has a folder named by all that it depends on.

So arms that share a training share its folder, across sweeps too, and finished work is never done again.
"""

import shutil
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import torch

from romnav.core.config import Settings
from romnav.core.files import file_digest, fingerprint
from romnav.core.sources import source_digest
from romnav.core.tables import write_csv
from romnav.evaluate.benchmark import Benchmark, read_benchmark
from romnav.evaluate.navigation import Conditions, g1_for, run_episodes
from romnav.evaluate.outcomes import write_outcomes
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Row
from romnav.locomotion.gaits import GaitLibrary
from romnav.locomotion.walker import load_walker
from romnav.navigation.kickstart import train_on_g1
from romnav.navigation.policy import Policy, load_policy
from romnav.navigation.rom import Rom
from romnav.navigation.train_rom import train_rom
from romnav.perception.vae import Encoder, load_encoder
from romnav.sweeps.definition import Recipe, Trial
from romnav.world.atlas import Atlas
from romnav.world.store import read_scenes

POLICY, CURVES, EPISODES = "policy.safetensors", "curves.csv", "episodes.parquet"


class Inputs(NamedTuple):
    tiles: Path
    encoders: dict[str, Path]
    walker: Path
    gaits: Path
    benchmark: Path
    episodes: int  # the first of the benchmark's


class Job(NamedTuple):
    folder: Path
    work: Callable[["Job", Inputs], None]
    trial: Trial  # one of those that need it
    after: Path | None  # the folder of the policy that it starts from

    @property
    def is_done(self) -> bool:
        return (self.folder / "done").exists()


def run_job(job: Job, inputs: Inputs) -> None:
    job.work(job, inputs)
    (job.folder / "done").touch()
    shutil.rmtree(job.folder / "checkpoints", ignore_errors=True)


class Planner:
    def __init__(self, store: Path, inputs: Inputs) -> None:
        self._store, self._inputs = store, inputs

    def jobs_of(self, trial: Trial) -> list[Job]:
        """In order: one or two trainings, and an evaluation."""
        recipe, arm, jobs = trial.recipe, trial.arm, list[Job]()

        def add(work: Callable[[Job, Inputs], None], *depends_on: Any) -> None:
            after = jobs[-1].folder if jobs else None
            parts = [part.model_dump_json() if isinstance(part, Settings) else str(part) for part in depends_on]
            name = fingerprint([source_digest(Path(__file__)), after.name if after else "", *parts])
            jobs.append(Job(self._store / f"{work.__name__.strip('_')}-{name}", work, trial, after))

        world, legs, benchmark = self._digests
        if arm.train == "single_stage":
            add(_single_stage, world, legs, recipe.task, recipe.rom.network, recipe.kickstart)
        else:
            add(_rom, world, recipe.task, recipe.rom)
        if arm.train == "kickstart":
            add(_kickstart, legs, recipe.kickstart)
        add(_evaluation, benchmark, self._inputs.episodes, recipe.evaluate, arm.body == "g1" and legs)
        return jobs

    @cached_property
    def _digests(self) -> list[list[str]]:
        inputs = self._inputs
        groups = (
            [*sorted(inputs.tiles.iterdir()), *inputs.encoders.values()],
            [inputs.walker, inputs.gaits],
            sorted(inputs.benchmark.iterdir()),
        )
        return [list(map(file_digest, files)) for files in groups]


def _encoders(inputs: Inputs) -> dict[str, Encoder]:
    return {name: load_encoder(file) for name, file in inputs.encoders.items()}


def _checkpoint(job: Job) -> Checkpoint:
    return Checkpoint(job.folder / "checkpoints", Path(__file__), [], [])


def _keep(job: Job, policy: Policy, curves: list[Row]) -> None:
    policy.save(job.folder / POLICY)
    write_csv(job.folder / CURVES, curves)


def _rom(job: Job, inputs: Inputs) -> None:
    atlas, recipe = Atlas(read_scenes(inputs.tiles)), job.trial.recipe
    _keep(job, *train_rom(atlas, _encoders(inputs), recipe.task, recipe.rom, _checkpoint(job), lambda row: None))


def _on_g1(job: Job, inputs: Inputs, policy: Policy, recipe: Recipe) -> None:
    world = Atlas(read_scenes(inputs.tiles)), load_walker(inputs.walker), GaitLibrary(inputs.gaits)
    curves = train_on_g1(policy, *world, recipe.task, recipe.kickstart, _checkpoint(job), lambda row: None)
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
