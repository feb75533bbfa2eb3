"""Settings of the navigation report."""

from pydantic import Field

from romnav.core.config import Settings


class ReportSettings(Settings):
    routes: int = Field(ge=1, le=24)
    video_height: int = Field(ge=48, le=2160, multiple_of=2)
