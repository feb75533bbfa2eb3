"""How many training tiles of each kind are generated."""

from pathlib import Path

from pydantic import Field, NonNegativeInt, model_validator

from romnav.core.config import Settings, Share

OWN_SCENES = Path("configs/scenes")  # DVC watches this folder, and a cluster gets it


class OwnScene(Settings):
    file: str = Field(pattern=r"^[^/\\]+$")  # a name in OWN_SCENES
    copies: int = Field(1, ge=1, le=1000)
    up: str | None = None
    units: str | None = None


class TileSettings(Settings):
    seed: NonNegativeInt
    outdoor: NonNegativeInt
    room: NonNegativeInt
    building: NonNegativeInt
    office: NonNegativeInt
    tower: NonNegativeInt
    wing: NonNegativeInt
    turned: Share
    own: list[OwnScene]

    @model_validator(mode="after")
    def _has_tiles(self) -> "TileSettings":
        own = sum(scene.copies for scene in self.own)
        if self.outdoor + self.room + self.building + self.office + self.tower + self.wing + own < 2:
            raise ValueError("there must be at least two tiles, since the encoders hold some out")
        return self
