"""Train the semantic teacher on, under perturbations that grow."""

from romnav.semantic.policy import load_teacher
from romnav.semantic.settings import CorridorTask, TeacherTraining
from romnav.stages.stage import Metrics, Stage
from romnav.stages.teaching import run_teaching

READS = ("semantic_teacher/teacher.safetensors",)


def run(stage: Stage, corridors: CorridorTask, robust_teacher: TeacherTraining) -> Metrics:
    start = stage.data / "semantic_teacher/teacher.safetensors"
    return run_teaching(stage, load_teacher(start), start, corridors, robust_teacher)
