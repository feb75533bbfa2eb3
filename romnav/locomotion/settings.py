"""Settings of the trained walker and its gait library."""

from pathlib import Path

from pydantic import NonNegativeInt, PositiveInt

from romnav.core.config import Settings
from romnav.robot.settings import PhysicsSettings


class WalkerSettings(Settings):
    weights: Path
    trials: PositiveInt
    physics: PhysicsSettings


class GaitSettings(Settings):
    seed: NonNegativeInt
    flights: PositiveInt
    physics: PhysicsSettings
