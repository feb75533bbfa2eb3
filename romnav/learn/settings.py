"""Settings of the learning algorithms."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from romnav.core.config import Settings, Share
from romnav.core.device import DeviceName


class Learner(Settings):
    """Both come from the top of `params.yaml`, unless a training sets its own."""

    device: DeviceName = "cpu"
    workers: PositiveInt = 1


class LoopSettings(Learner):
    iterations: PositiveInt
    robots: PositiveInt
    steps: PositiveInt
    batches: PositiveInt
    learning_rate: PositiveFloat

    @model_validator(mode="after")
    def _shares_are_whole(self) -> "LoopSettings":
        if self.robots % self.workers:
            raise ValueError(f"robots ({self.robots}) must be a multiple of workers ({self.workers})")
        return self


class PpoSettings(LoopSettings):
    epochs: PositiveInt
    discount: Share
    entropy: NonNegativeFloat

    @model_validator(mode="after")
    def _batches_are_whole(self) -> "PpoSettings":
        if (robots := self.robots // self.workers) % self.batches:
            raise ValueError(f"each worker's robots ({robots}) must be a multiple of batches ({self.batches})")
        return self
