"""Settings: YAML files, checked by the model of the package that uses them."""

import reprlib
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from ruamel.yaml import YAML, YAMLError

from romnav.core.errors import RomnavError

Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    """Values live in `params.yaml`; a model holds only names, types and ranges."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


S = TypeVar("S", bound=Settings)


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = YAML(typ="safe").load(path)  # YAML 1.2, as DVC reads it: 1e-3 is a number
    except (OSError, YAMLError) as error:
        raise RomnavError(f"cannot read {path}: {error}") from None
    if not isinstance(values, dict | None):
        raise RomnavError(f"{path} must hold `name: value` settings")
    return {name: value for name, value in (values or {}).items() if value is not None}  # an empty one changes nothing


def _overridden(base: Any, override: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return base | {key: _overridden(base.get(key), value) for key, value in override.items()}


def merged(*layers: dict[str, Any]) -> dict[str, Any]:
    """Each overrides those before it, key by key."""
    return reduce(_overridden, layers, {})


def checked(model: type[S], values: dict[str, Any], source: str) -> S:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        faults = [f"  {'.'.join(map(str, fault['loc']))}: {_explain(fault)}" for fault in error.errors()]
        raise RomnavError("\n".join([f"bad settings in {source}:", *faults])) from None


def load_settings(model: type[S], *paths: Path) -> S:
    """Read `paths`, each overriding those before it."""
    return checked(model, merged(*map(_read_yaml, paths)), " or ".join(map(str, paths)))


def _explain(fault: Any) -> str:
    plain = {"extra_forbidden": "no such setting", "missing": "missing"}
    return plain.get(fault["type"], f"{fault['msg']}, not {reprlib.repr(fault['input'])}")
