"""Put the walker behind attention over an elevation map, and teach it the four terrains."""

from romnav.locomotion.walker import load_walker
from romnav.semantic.settings import CorridorTask, TeacherTraining
from romnav.semantic.teach import from_walker
from romnav.stages.stage import Metrics, Stage
from romnav.stages.teaching import run_teaching

READS = ("walker/walker.safetensors",)


def run(stage: Stage, corridors: CorridorTask, ame: TeacherTraining) -> Metrics:
    start = stage.data / "walker/walker.safetensors"
    return run_teaching(stage, from_walker(load_walker(start), ame.seed), start, corridors, ame)
