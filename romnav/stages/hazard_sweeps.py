"""Run the sweeps of the locomotion over hazards."""

from romnav.evaluate.settings import HazardSettings
from romnav.semantic.settings import CorridorTask, StudentTraining, TeacherTraining
from romnav.stages.stage import Metrics, Stage
from romnav.sweeps.conduct import conduct
from romnav.sweeps.definition import SweepSettings, read_sweeps
from romnav.sweeps.hazards import FOLDER, YARDSTICK, Inputs, Planner, Recipe


def run(
    stage: Stage,
    corridors: CorridorTask,
    robust_teacher: TeacherTraining,
    students: StudentTraining,
    hazards: HazardSettings,
    hazard_sweeps: SweepSettings,
) -> Metrics:
    recipe = Recipe(corridors=corridors, robust_teacher=robust_teacher, students=students, hazards=hazards)
    teachers = [stage.data / name / "teacher.safetensors" for name in ("semantic_teacher", "robust_teacher")]
    planner = Planner(stage.data / "hazard_trials", Inputs(teachers[0], teachers[1], hazard_sweeps.episodes))
    return conduct(
        read_sweeps(FOLDER, recipe, hazard_sweeps),
        planner,
        YARDSTICK,
        stage.out / "curves.csv",
        stage.spread,
        stage.log_family,
    )
