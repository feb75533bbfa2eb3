"""All of `params.yaml`. Every stage checks all of it, so that a mistake stops a run before any work."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt, model_validator

from romnav.core.config import Settings, load_settings
from romnav.core.device import DeviceName
from romnav.core.errors import RomnavError
from romnav.evaluate.settings import (
    BenchmarkSettings,
    EvaluateSettings,
    HazardSettings,
    StrewnSettings,
    WaypointSettings,
)
from romnav.locomotion.settings import GaitSettings, WalkerSettings
from romnav.locomotion.training_settings import WalkerTraining
from romnav.navigation.settings import KickstartSettings, RomSettings, TaskSettings
from romnav.observe.trail import SECTORS
from romnav.perception.settings import EncoderSettings, ScanSettings
from romnav.report.settings import HazardReportSettings, ReportSettings
from romnav.robot.settings import Engine
from romnav.semantic.settings import CorridorTask, SemanticTraining, StudentTraining, TeacherTraining
from romnav.sensors.settings import RigSettings
from romnav.sweeps import hazards, navigation
from romnav.sweeps.definition import SweepSettings, read_sweeps
from romnav.world.tiles.settings import TileSettings

# Where the settings at the top of the file go: in every part of this name, under these names.
_LEARNER = {"device": "device", "workers": "workers"}
_SHARED = {"physics": {"engine": "physics"}, "ppo": _LEARNER, "dagger": _LEARNER, "encoders": _LEARNER}


class Params(Settings):
    profile: str = Field(pattern=r"^[\w-]+$")
    root: Path
    physics: Engine
    device: DeviceName
    workers: PositiveInt
    cores: PositiveInt
    tiles: TileSettings
    benchmark: BenchmarkSettings
    walker: WalkerSettings
    gaits: GaitSettings
    sensors: RigSettings
    scans: ScanSettings
    encoders: EncoderSettings
    task: TaskSettings
    rom: RomSettings
    kickstart: KickstartSettings
    evaluate: EvaluateSettings
    nav_report: ReportSettings
    safety: BenchmarkSettings
    robustness: BenchmarkSettings
    sweeps: SweepSettings
    corridors: CorridorTask
    ame: TeacherTraining
    semantic_teacher: SemanticTraining
    robust_teacher: TeacherTraining
    students: StudentTraining
    hazards: HazardSettings
    hazard_sweeps: SweepSettings
    hazard_report: HazardReportSettings
    waypoints: WaypointSettings
    strewn: StrewnSettings
    train_walker: WalkerTraining

    @model_validator(mode="before")
    @classmethod
    def _share(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A part keeps any of its own."""

        def filled(name: str, part: Any) -> Any:
            if not isinstance(part, dict) or name == "base":  # a sweep's overrides go over settings that are filled
                return part
            given = {key: values[top] for key, top in _SHARED.get(name, {}).items() if top in values}
            return given | {key: filled(key, inner) for key, inner in part.items()}

        return filled("", values)

    @model_validator(mode="after")
    def _tokens_divide_the_images(self) -> "Params":
        for name, sensor in self.sensors:
            if sensor.columns % (2 * getattr(self.encoders, name).tokens):
                raise ValueError(f"sensors.{name}.columns must be a multiple of twice encoders.{name}.tokens")
        if self.encoders.lidar.tokens != SECTORS:
            raise ValueError(f"encoders.lidar.tokens must be {SECTORS}, one for each sector of the trail")
        return self


def shared_in(values: dict[str, Any]) -> dict[str, list[Any]]:
    """Which of the top's settings some sections use, and with which values."""
    found: dict[str, list[Any]] = defaultdict(list)
    for name, part in values.items():
        if isinstance(part, dict) and name != "base":
            for top, inner in shared_in(part).items():
                found[top] += inner
            for key, top in _SHARED.get(name, {}).items():
                found[top].append(part[key])
    return dict(found)


def load_params(profile: str, project: Path = Path()) -> Params:
    folder = (project / "configs").resolve()
    profiles = {file.stem: file for file in sorted(folder.glob("*.yaml"))}
    if profile not in profiles:
        raise RomnavError(f"there is no profile {profile!r} in {folder}; found: {', '.join(profiles) or 'none'}")
    params = load_settings(Params, project / "params.yaml", profiles[profile])
    if params.profile != profile:  # DVC would otherwise watch another profile's folder
        raise RomnavError(f"{profiles[profile]} must say `profile: {profile}`")
    for study, settings in ((navigation, params.sweeps), (hazards, params.hazard_sweeps)):
        recipe = study.Recipe(**{section: getattr(params, section) for section in study.Recipe.model_fields})
        read_sweeps(project / study.FOLDER, recipe, settings)
    return params
