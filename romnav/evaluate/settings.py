"""Settings of the benchmarks."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from romnav.core.config import Settings
from romnav.robot.settings import PhysicsSettings

MOST_EPISODES, MOST_PERTURBATION = 100_000, 3


class BenchmarkSettings(Settings):
    seed: NonNegativeInt
    episodes: int = Field(ge=1, le=MOST_EPISODES)


class HazardSettings(BenchmarkSettings):
    """`episodes` are for each terrain, level and perturbation."""

    levels: list[Literal[1, 2, 3]] = Field(min_length=1)
    perturbations: list[Annotated[float, Field(ge=0, le=MOST_PERTURBATION)]] = Field(min_length=1)
    time_limit: float = Field(gt=0, le=30)
    physics: PhysicsSettings


class EvaluateSettings(Settings):
    seed: NonNegativeInt
    time_limit: float = Field(gt=0, le=120)
    physics: PhysicsSettings
