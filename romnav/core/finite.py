"""Stop at the first NaN, and say where it is."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from romnav.core.errors import RomnavError


def require_finite(values: Mapping[str, Any], kind: str) -> None:
    for name, value in values.items():
        if not np.isfinite(np.asarray(value)).all():
            raise RomnavError(f"NaN or infinity in the {kind} `{name}`")
