"""What a stage is given besides its settings."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from romnav.core.tasks import Spread

Metrics = dict[str, Any]


class Stage(NamedTuple):
    """A stage whose module names the data that it `READS` is one task. It can only `log`."""

    data: Path  # the profile's folder, with a folder for each stage; relative to the project's, as are the next two
    out: Path
    checkpoints: Path  # emptied when the stage succeeds
    log: Callable[[Mapping[str, Any]], None]
    log_family: Callable[..., None]
    spread: Spread
