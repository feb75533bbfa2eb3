"""Settings of the benchmarks."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from romnav.core.config import Settings
from romnav.core.limits import MOST_EPISODES, MOST_HAZARDS, MOST_PERTURBATION
from romnav.robot.settings import PhysicsSettings

Perturbations = Annotated[list[Annotated[float, Field(ge=0, le=MOST_PERTURBATION)]], Field(min_length=1)]


class BenchmarkSettings(Settings):
    seed: NonNegativeInt
    episodes: int = Field(ge=1, le=MOST_EPISODES)


class HazardSettings(BenchmarkSettings):
    """`episodes` are for each terrain, level and perturbation."""

    levels: list[Literal[1, 2, 3]] = Field(min_length=1)
    perturbations: Perturbations
    time_limit: float = Field(gt=0, le=30)
    physics: PhysicsSettings


class WaypointSettings(BenchmarkSettings):
    perturbations: Perturbations
    time_limit: float = Field(gt=0, le=90)
    physics: PhysicsSettings


class StrewnSettings(Settings):
    episodes: int = Field(ge=1, le=MOST_EPISODES)
    hazards: int = Field(ge=1, le=MOST_HAZARDS)


class EvaluateSettings(Settings):
    seed: NonNegativeInt
    time_limit: float = Field(gt=0, le=120)
    physics: PhysicsSettings
