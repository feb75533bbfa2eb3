"""Sweeps of the locomotion over hazards: what they may change, and how a trial is trained and judged."""

from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from romnav.core.files import file_digest
from romnav.core.tables import Columns, read_table, write_csv, write_table
from romnav.evaluate.hazards import HOLDS, Ending, run_level
from romnav.evaluate.settings import HazardSettings
from romnav.semantic.distil import distil, pupil_of
from romnav.semantic.policy import load_teacher
from romnav.semantic.settings import CorridorTask, StudentTraining, TeacherTraining
from romnav.semantic.student import load_student
from romnav.semantic.teach import teach
from romnav.sweeps import definition
from romnav.sweeps.chain import CURVES, EPISODES, POLICY, Chain, Job
from romnav.sweeps.definition import Trial
from romnav.sweeps.summary import Yardstick
from romnav.world.hazards import CLASSES

FOLDER = Path("configs/hazard_sweeps")


class Arm(definition.Arm):
    train: Literal["teacher", "student"] = "student"


class Recipe(definition.Recipe):
    seeded: ClassVar = ("robust_teacher", "students")
    arm: ClassVar = Arm
    corridors: CorridorTask
    robust_teacher: TeacherTraining
    students: StudentTraining
    hazards: HazardSettings


def _scores(episodes: Columns) -> Columns:
    ending, touches = episodes["ending"], {name: episodes[f"touched.{name}"] > 0 for name in CLASSES}
    return {
        "success": ending == Ending.ARRIVED,
        "progress": episodes["progress"],
        "falls": ending == Ending.FELL,
        **touches,
    }


YARDSTICK = Yardstick(
    lambda file: read_table(file, HOLDS)[0],
    _scores,
    lambda episodes: {"all": np.ones(len(episodes["ending"]), bool)},
    ("all", "success"),
)


class Inputs(NamedTuple):
    semantic_teacher: Path  # which a `teacher` goes on from
    robust_teacher: Path  # which a new `student` learns from
    episodes: int  # on each terrain


class Planner:
    def __init__(self, store: Path, inputs: Inputs) -> None:
        self._store, self.inputs = store, inputs
        self.files = [inputs.semantic_teacher, inputs.robust_teacher]

    def jobs_of(self, trial: Trial) -> Chain:
        recipe, jobs = trial.recipe, Chain(self._store, trial)
        if trial.arm.train == "teacher":
            jobs.add(_teacher, file_digest(self.inputs.semantic_teacher), recipe.corridors, recipe.robust_teacher)
        else:
            jobs.add(_student, file_digest(self.inputs.robust_teacher), recipe.corridors, recipe.students)
        jobs.add(_corridors, self.inputs.episodes, recipe.hazards)
        return jobs


def _teacher(job: Job, inputs: Inputs) -> None:
    teacher, recipe = load_teacher(inputs.semantic_teacher), job.trial.recipe
    curves = teach(teacher, recipe.corridors, recipe.robust_teacher, job.checkpoint(), lambda row: None)
    write_csv(job.folder / CURVES, curves)
    teacher.save(job.folder / POLICY)


def _student(job: Job, inputs: Inputs) -> None:
    teacher, task, settings = load_teacher(inputs.robust_teacher), job.trial.recipe.corridors, job.trial.recipe.students
    student = pupil_of(teacher, settings.senses, settings.seed)
    write_csv(job.folder / CURVES, distil(student, teacher, task, settings, job.checkpoint(), lambda row: None))
    student.save(job.folder / POLICY)


def _corridors(job: Job, inputs: Inputs) -> None:
    """At the first of the recipe's levels and perturbations."""
    assert job.after
    policy = (load_teacher if job.trial.arm.train == "teacher" else load_student)(job.after / POLICY)
    settings = job.trial.recipe.hazards.model_copy(update={"episodes": inputs.episodes})
    episodes = run_level(policy, settings.levels[0], settings.perturbations[0], settings)
    write_table(job.folder / EPISODES, HOLDS, episodes)
