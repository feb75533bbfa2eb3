"""Distil the robust teacher three times, on one schedule: with colour and depth, with depth alone, and on true maps."""

from functools import partial
from pathlib import Path
from typing import Any

from romnav.core.tables import write_csv
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import Row, recent_means
from romnav.learn.weights import SHIPPED
from romnav.semantic.distil import distil, pupil_of
from romnav.semantic.policy import load_teacher
from romnav.semantic.settings import CorridorTask, StudentTraining
from romnav.semantic.student import load_student
from romnav.stages.stage import Metrics, Stage

READS = ("robust_teacher/teacher.safetensors",)
ARMS = {"student": {}, "elevation": {"colour": False}, "true_maps": {"colour": False, "true_maps": True}}


def run(stage: Stage, corridors: CorridorTask, students: StudentTraining) -> Metrics:
    file, metrics, rows = stage.data / "robust_teacher/teacher.safetensors", {}, list[dict[str, Any]]()
    teacher = load_teacher(file)
    for arm, changes in ARMS.items():
        settings = students.model_copy(update={"senses": students.senses.model_copy(update=changes)})
        student, inputs = pupil_of(teacher, settings.senses, settings.seed), [file]
        if students.shipped_start and not settings.senses.true_maps:
            inputs.append(SHIPPED / f"{arm}.safetensors")
            student.take_sight(load_student(inputs[-1]))
        checkpoint = Checkpoint(stage.checkpoints, Path(__file__), [corridors, settings], inputs)
        curves = distil(student, teacher, corridors, settings, checkpoint, partial(_log, stage, arm))
        student.save(stage.out / f"{arm}.safetensors")
        metrics[arm], rows = recent_means(curves), rows + [{"arm": arm, **row} for row in curves]
    write_csv(stage.out / "curves.csv", rows)
    return metrics


def _log(stage: Stage, arm: str, row: Row) -> None:
    stage.log({"iteration": row["iteration"], arm: row})
