"""Libraries that only an extra installs."""

from importlib import import_module
from types import ModuleType

from romnav.core.errors import RomnavError


def remedy(name: str) -> str:
    return f'in a clone of romnav, run: pip install ".[{name}]"'


def extra(module: str, name: str) -> ModuleType:
    """A module of the extra `name`."""
    try:
        return import_module(module)
    except ImportError as error:
        raise RomnavError(f"{error.name} is missing; {remedy(name)}") from None
