"""Settings of the teachers' and students' training."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from romnav.core.config import Settings, Share
from romnav.learn.settings import LoopSettings, PpoSettings
from romnav.locomotion.training_settings import WalkerRewards
from romnav.robot.settings import PhysicsSettings


class FootRewards(Settings):
    """Weights, per second, of the terms in `rewards.py`."""

    clearance: float
    early_descent: float
    skimming: float
    progress: float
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
    hall_share: Share
    walker_trials: PositiveInt
    fall_penalty: NonNegativeFloat
    physics: PhysicsSettings
    rewards: WalkerRewards
    foot_rewards: FootRewards
    aim: list[NonNegativeFloat] = Field(min_length=5, max_length=5)


class TeacherTraining(Settings):
    seed: NonNegativeInt
    hazards: bool
    perturbation: tuple[NonNegativeFloat, NonNegativeFloat]
    step_kl: tuple[NonNegativeFloat, NonNegativeFloat]
    ppo: PpoSettings


class SemanticTraining(TeacherTraining):
    shipped_start: bool


class Senses(Settings):
    """What a student's surveys come from."""

    colour: bool
    memory: bool
    true_maps: bool
    backbone: str
    backbone_blocks: int = Field(ge=0, le=12)

    def shape_of_sight(self) -> tuple[bool, int]:
        return self.colour, self.colour * self.backbone_blocks


class StudentTraining(Settings):
    seed: NonNegativeInt
    shipped_start: bool
    senses: Senses
    perturbation: NonNegativeFloat
    actor_rate: NonNegativeFloat
    dagger: LoopSettings
