"""Settings: YAML files, checked by the model of the package that uses them."""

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
    return values or {}


def _merged(base: Any, override: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return base | {key: _merged(base.get(key), value) for key, value in override.items()}


def load_settings(model: type[S], *paths: Path) -> S:
    """Read `paths`, each overriding those before it."""
    values: dict[str, Any] = {}
    for path in paths:
        values = _merged(values, _read_yaml(path))
    try:
        return model.model_validate(values)
    except ValidationError as error:
        faults = [f"  {'.'.join(map(str, fault['loc']))}: {_explain(fault)}" for fault in error.errors()]
        raise RomnavError("\n".join([f"bad settings in {' or '.join(map(str, paths))}:", *faults])) from None


def _explain(fault: Any) -> str:
    plain = {"extra_forbidden": "no such setting", "missing": "missing"}
    return plain.get(fault["type"], f"{fault['msg']}, not {fault['input']!r}")
