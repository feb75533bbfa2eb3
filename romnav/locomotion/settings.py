"""Settings of the walker, its training and its gait library."""

from pathlib import Path

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from romnav.core.config import Settings
from romnav.learn.settings import PpoSettings
from romnav.robot.settings import PhysicsSettings


class WalkerRewards(Settings):
    """Weights, per second, of the terms in `rewards.py`."""

    velocity: float
    fine_velocity: float
    yaw_rate: float
    alive: float
    swing_clearance: float
    stance_still: float
    stance_grounded: float
    foot_on_edge: float
    stumble: float
    tilt: float
    sway: float
    foot_tilt: float
    hip_twist: float
    feet_crossed: float
    crouch: float
    action_change: float


class WalkerTraining(Settings):
    seed: NonNegativeInt
    hidden: list[PositiveInt]
    courses_per_level: PositiveInt
    push_speed: NonNegativeFloat
    fall_penalty: NonNegativeFloat
    physics: PhysicsSettings
    ppo: PpoSettings
    rewards: WalkerRewards


class WalkerSettings(Settings):
    weights: Path
    trials: PositiveInt
    physics: PhysicsSettings


class GaitSettings(Settings):
    seed: NonNegativeInt
    flights: PositiveInt
    physics: PhysicsSettings
