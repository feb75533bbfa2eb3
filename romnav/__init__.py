"""Mapless multi-storey navigation for the Unitree G1."""

from importlib import import_module
from typing import Any

# Public names load on first use, so that `import romnav` costs nothing.
_HOMES = {
    "Lidar": "romnav.sensors.lidar",
    "Navigator": "romnav.deploy.navigator",
    "RomnavError": "romnav.core.errors",
    "SafetyFilter": "romnav.safety.shield",
    "Scene": "romnav.world.scene",
    "Stamped": "romnav.deploy.inputs",
    "Stepper": "romnav.deploy.stepper",
    "load_scene": "romnav.world.load",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'romnav' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
