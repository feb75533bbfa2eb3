"""What a stage is given besides its settings."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

Metrics = dict[str, Any]


class Stage(NamedTuple):
    data: Path  # the profile's folder, with a folder for each stage
    out: Path
    checkpoints: Path  # emptied when the stage succeeds
    log: Callable[[Mapping[str, Any]], None]
