"""Settings of the learning algorithms."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from romnav.core.config import Settings, Share


class LoopSettings(Settings):
    iterations: PositiveInt
    robots: PositiveInt
    steps: PositiveInt
    batches: PositiveInt
    learning_rate: PositiveFloat


class PpoSettings(LoopSettings):
    epochs: PositiveInt
    discount: Share
    entropy: NonNegativeFloat

    @model_validator(mode="after")
    def _batches_are_whole(self) -> "PpoSettings":
        if self.robots % self.batches:
            raise ValueError(f"robots ({self.robots}) must be a multiple of batches ({self.batches})")
        return self
