"""Sweeps of the locomotion over hazards: what they may change, and how a trial is trained and judged."""

from pathlib import Path
from typing import ClassVar, Literal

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


class Planner:
    def __init__(self, store: Path, starts: dict[str, Path], episodes: int) -> None:
        """A `teacher` goes on from its start. A `student` is new, and its start is the teacher that it learns from."""
        self._store, self.inputs = store, (starts, episodes)

    def jobs_of(self, trial: Trial) -> Chain:
        (starts, episodes), recipe, jobs = self.inputs, trial.recipe, Chain(self._store, trial)
        work, settings = (
            (_teacher, recipe.robust_teacher) if trial.arm.train == "teacher" else (_student, recipe.students)
        )
        jobs.add(work, file_digest(starts[trial.arm.train]), recipe.corridors, settings)
        jobs.add(_corridors, episodes, recipe.hazards)
        return jobs


def _teacher(job: Job, inputs: tuple[dict[str, Path], int]) -> None:
    teacher, recipe = load_teacher(inputs[0]["teacher"]), job.trial.recipe
    write_csv(
        job.folder / CURVES, teach(teacher, recipe.corridors, recipe.robust_teacher, job.checkpoint(), lambda row: None)
    )
    teacher.save(job.folder / POLICY)


def _student(job: Job, inputs: tuple[dict[str, Path], int]) -> None:
    teacher, task, settings = load_teacher(inputs[0]["student"]), job.trial.recipe.corridors, job.trial.recipe.students
    student = pupil_of(teacher, settings.senses, settings.seed)
    write_csv(job.folder / CURVES, distil(student, teacher, task, settings, job.checkpoint(), lambda row: None))
    student.save(job.folder / POLICY)


def _corridors(job: Job, inputs: tuple[dict[str, Path], int]) -> None:
    """At the first of the recipe's levels and perturbations."""
    assert job.after
    policy = (load_teacher if job.trial.arm.train == "teacher" else load_student)(job.after / POLICY)
    settings = job.trial.recipe.hazards
    episodes = run_level(
        policy, settings.levels[0], settings.perturbations[0], settings.model_copy(update={"episodes": inputs[1]})
    )
    write_table(job.folder / EPISODES, HOLDS, episodes)
