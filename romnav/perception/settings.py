"""Settings of the scans and the encoders."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from romnav.core.config import Settings, Share


class ScanSettings(Settings):
    seed: NonNegativeInt
    shards: PositiveInt
    images_per_shard: int = Field(ge=2, le=20_000)
    near_flights: Share


class EncoderShape(Settings):
    tokens: PositiveInt
    latent: PositiveInt
    width: int = Field(ge=2)


class EncoderSettings(Settings):
    seed: NonNegativeInt
    epochs: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    kl_weight: NonNegativeFloat
    max_dropout: Share
    lidar: EncoderShape
    depth: EncoderShape
