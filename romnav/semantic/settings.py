"""Settings of the teachers' and students' training."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from romnav.core.config import Settings, Share
from romnav.learn.settings import PpoSettings
from romnav.locomotion.training_settings import WalkerRewards
from romnav.robot.settings import PhysicsSettings


class FootRewards(Settings):
    """Weights, per second, of the terms in `rewards.py`."""

    clearance: float
    early_descent: float
    off_path: float
    missed_target: float
    risk: float
    off_balance: float
    foot_yaw: float
    cadence: float


class CorridorTask(Settings):
    """Shared by the teachers and the students."""

    corridors: PositiveInt
    courses_per_level: PositiveInt
    building_share: Share
    fall_penalty: NonNegativeFloat
    physics: PhysicsSettings
    rewards: WalkerRewards
    foot_rewards: FootRewards


class TeacherTraining(Settings):
    seed: NonNegativeInt
    shipped_start: bool
    hazards: bool
    semantic: bool
    perturbation: tuple[NonNegativeFloat, NonNegativeFloat]
    step_kl: tuple[NonNegativeFloat, NonNegativeFloat]
    ppo: PpoSettings


class Senses(Settings):
    """What a student's surveys come from."""

    colour: bool
    memory: bool
    true_maps: bool
    backbone: str
    backbone_blocks: int = Field(ge=0, le=12)


class StudentTraining(Settings):
    seed: NonNegativeInt
    shipped_start: bool
    senses: Senses
    perturbation: NonNegativeFloat
    actor_rate: NonNegativeFloat
    ppo: PpoSettings
