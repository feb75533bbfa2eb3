"""Image sizes and ranges of the navigation sensors."""

from pydantic import Field

from romnav.core.config import Settings


class SensorSettings(Settings):
    rows: int = Field(ge=2, le=256)
    columns: int = Field(ge=2, le=1024)
    max_range: float = Field(gt=1, le=40)


class LidarSettings(SensorSettings):
    levelled: bool = False  # whether points are binned about the horizon, and not about the sensor's own axes


class RigSettings(Settings):
    lidar: LidarSettings
    depth: SensorSettings
