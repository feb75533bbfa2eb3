"""Run navigation's sweeps."""

from romnav.evaluate.settings import EvaluateSettings
from romnav.navigation.settings import KickstartSettings, RomSettings, TaskSettings
from romnav.sensors.settings import RigSettings
from romnav.stages.stage import Metrics, Stage
from romnav.sweeps.conduct import conduct
from romnav.sweeps.definition import SweepSettings, read_sweeps
from romnav.sweeps.navigation import FOLDER, YARDSTICK, Inputs, Planner, Recipe


def run(
    stage: Stage,
    task: TaskSettings,
    rom: RomSettings,
    kickstart: KickstartSettings,
    evaluate: EvaluateSettings,
    sweeps: SweepSettings,
) -> Metrics:
    data = stage.data
    encoders = {name: data / f"encoders/{name}.safetensors" for name in RigSettings.model_fields}
    legs = data / "walker/walker.safetensors", data / "gaits/gaits.parquet"
    inputs = Inputs(data / "tiles/train", encoders, *legs, data / "tiles/benchmark", sweeps.episodes)
    planner = Planner(data / "trials", inputs)
    files = read_sweeps(FOLDER, Recipe(task=task, rom=rom, kickstart=kickstart, evaluate=evaluate), sweeps)
    return conduct(files, planner, YARDSTICK, stage.out / "curves.csv", stage.spread, stage.log_family)
