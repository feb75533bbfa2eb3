"""How many training tiles of each kind are generated."""

from pydantic import NonNegativeInt, model_validator

from romnav.core.config import Settings, Share


class TileSettings(Settings):
    seed: NonNegativeInt
    outdoor: NonNegativeInt
    room: NonNegativeInt
    building: NonNegativeInt
    office: NonNegativeInt
    tower: NonNegativeInt
    wing: NonNegativeInt
    turned: Share

    @model_validator(mode="after")
    def _has_tiles(self) -> "TileSettings":
        if self.outdoor + self.room + self.building + self.office + self.tower + self.wing < 2:
            raise ValueError("there must be at least two tiles, since the encoders hold some out")
        return self
