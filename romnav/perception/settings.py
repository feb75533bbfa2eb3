"""Settings of the scans and the encoders."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from romnav.core.config import Settings, Share
from romnav.learn.settings import Learner


class ScanSettings(Settings):
    seed: NonNegativeInt
    shards: PositiveInt
    images_per_shard: int = Field(ge=2, le=20_000)
    near_flights: Share


class EncoderShape(Settings):
    tokens: PositiveInt
    latent: PositiveInt
    width: int = Field(ge=2)


class EncoderSettings(Learner):
    seed: NonNegativeInt
    epochs: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    kl_weight: NonNegativeFloat
    max_dropout: Share
    lidar: EncoderShape
    depth: EncoderShape

    @model_validator(mode="after")
    def _shares_are_whole(self) -> "EncoderSettings":
        if self.batch % self.workers:
            raise ValueError(f"batch ({self.batch}) must be a multiple of workers ({self.workers})")
        return self
