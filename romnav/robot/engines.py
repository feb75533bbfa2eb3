"""The back ends of the physics interface."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from romnav.core.errors import RomnavError
from romnav.robot.mujoco_physics import MujocoPhysics
from romnav.robot.physics import Physics
from romnav.robot.settings import PhysicsSettings


def make_physics(scenes: Sequence[np.ndarray], count: int, settings: PhysicsSettings) -> Physics:
    if settings.engine == "mujoco":
        return MujocoPhysics(scenes, count, settings)
    if not find_spec("isaaclab"):
        raise RomnavError("Isaac Lab is not installed here; `make setup-isaaclab` puts it in .venv-isaaclab")
    from romnav.robot.isaac.physics import IsaacPhysics

    return IsaacPhysics(scenes, count, settings)
