"""Which model of the G1 is simulated, and by which engine."""

from typing import Literal

from pydantic import Field, field_validator

from romnav.core.config import Settings
from romnav.robot import g1

Engine = Literal["mujoco", "isaaclab"]


class PhysicsSettings(Settings):
    engine: Engine = "mujoco"
    joints: Literal[12, 29]
    timestep: float = Field(gt=0, le=0.01)

    @field_validator("timestep")
    @classmethod
    def _divides_control_period(cls, timestep: float) -> float:
        if abs(round(g1.CONTROL_PERIOD / timestep) * timestep - g1.CONTROL_PERIOD) > 1e-9:
            raise ValueError(f"it must divide the control period of {g1.CONTROL_PERIOD} s")
        return timestep
