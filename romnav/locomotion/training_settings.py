"""Settings of the walker's training."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from romnav.core.config import Settings
from romnav.learn.settings import PpoSettings
from romnav.robot.settings import PhysicsSettings


class WalkerRewards(Settings):
    """Weights, per second, of the terms in `rewards.py`."""

    velocity: float
    fine_velocity: float
    velocity_error: float
    yaw_rate: float
    yaw_rate_error: float
    off_course: float
    missed_foothold: float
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
    upper_body: float
    feet_crossed: float
    overreach: float
    plunge: float
    crouch: float
    action_change: float


class WalkerTraining(Settings):
    seed: NonNegativeInt
    driven: Literal[12, 29]
    hidden: list[PositiveInt]
    courses_per_level: PositiveInt
    push_speed: NonNegativeFloat
    fall_penalty: NonNegativeFloat
    physics: PhysicsSettings
    ppo: PpoSettings
    rewards: WalkerRewards
