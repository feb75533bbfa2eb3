"""What the three stages that train a teacher share."""

from pathlib import Path

from romnav.core.tables import write_csv
from romnav.evaluate.walker import evaluate_walker
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.curves import recent_means
from romnav.semantic.policy import Teacher
from romnav.semantic.settings import CorridorTask, TeacherTraining
from romnav.semantic.teach import teach
from romnav.stages.stage import Metrics, Stage


def run_teaching(stage: Stage, teacher: Teacher, start: Path, task: CorridorTask, settings: TeacherTraining) -> Metrics:
    """`start` is the file that `teacher` came from. The walker's benchmark shows that it still follows commands."""
    checkpoint = Checkpoint(stage.checkpoints, Path(__file__), [task, settings], [start])
    curves = teach(teacher, task, settings, checkpoint, stage.log)
    teacher.save(stage.out / "teacher.safetensors")
    write_csv(stage.out / "curves.csv", curves)
    return recent_means(curves) | {"as_a_walker": evaluate_walker(teacher, task.physics, task.walker_trials, seed=0)}
