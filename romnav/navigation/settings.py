"""Settings of the navigation task and its two trainings."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from romnav.core.config import Settings, Share
from romnav.learn.settings import PpoSettings
from romnav.robot.settings import PhysicsSettings


class Sampling(Settings):
    flight_spawns: Share
    goal_cap: float = Field(ge=2)
    cap_on: Literal["geodesic", "straight_line"]


class NavigationRewards(Settings):
    """Weights, per step, of the terms in `rewards.py`."""

    progress: float
    arrival: float
    time: float
    retracing: float
    near_edge: float
    collision: float
    fall: float
    command_change: float


class TaskSettings(Settings):
    episode_seconds: PositiveFloat
    sampling: Sampling
    rewards: NavigationRewards


class NetworkSettings(Settings):
    token_width: int = Field(gt=0, multiple_of=2)
    width: PositiveInt
    memory: PositiveInt


class RomSettings(Settings):
    seed: NonNegativeInt
    network: NetworkSettings
    ppo: PpoSettings
    pretrained: bool
    unfrozen: tuple[Share, Share]
    lag: NonNegativeFloat
    warm_start: bool
    imitation_share: Share
    steady_share: Share
    coarse_share: Share
    expert_weight: NonNegativeFloat
    way_weight: NonNegativeFloat


class KickstartSettings(Settings):
    seed: NonNegativeInt
    physics: PhysicsSettings
    ppo: PpoSettings
    first_kl_weight: NonNegativeFloat
    last_kl_weight: NonNegativeFloat
