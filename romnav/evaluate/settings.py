"""Settings of the benchmarks."""

from pydantic import Field, NonNegativeInt

from romnav.core.config import Settings
from romnav.robot.settings import PhysicsSettings

MOST_EPISODES = 100_000


class BenchmarkSettings(Settings):
    seed: NonNegativeInt
    episodes: int = Field(ge=1, le=MOST_EPISODES)


class EvaluateSettings(Settings):
    seed: NonNegativeInt
    time_limit: float = Field(gt=0, le=120)
    physics: PhysicsSettings
