"""Give the AME policy its semantic branch, and teach it the hazards."""

from romnav.learn.weights import SHIPPED
from romnav.semantic.policy import load_teacher
from romnav.semantic.settings import CorridorTask, SemanticTraining
from romnav.stages.stage import Metrics, Stage
from romnav.stages.teaching import run_teaching

READS = ("ame/teacher.safetensors",)


def run(stage: Stage, corridors: CorridorTask, semantic_teacher: SemanticTraining) -> Metrics:
    shipped, trained = SHIPPED / "semantic_teacher.safetensors", stage.data / "ame/teacher.safetensors"
    start = shipped if semantic_teacher.shipped_start else trained
    return run_teaching(stage, load_teacher(start), start, corridors, semantic_teacher)
