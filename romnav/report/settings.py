"""Settings of the reports."""

from pydantic import Field

from romnav.core.config import Settings


class HazardReportSettings(Settings):
    video_height: int = Field(ge=48, le=2160, multiple_of=2)


class ReportSettings(HazardReportSettings):
    routes: int = Field(ge=1, le=24)
