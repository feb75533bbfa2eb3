"""Parts of an evaluation that are kept until their stage ends, so that a killed run goes on from there."""

from collections.abc import Callable, Sequence
from pathlib import Path

from romnav.core.files import file_digest, fingerprint
from romnav.core.sources import source_digest
from romnav.stages.stage import Stage


def kept(stage: Stage, code: str, inputs: Sequence[Path], settings: object, write: Callable[[Path], None]) -> Path:
    """The Parquet file that `write` makes, unless the same code made it from the same inputs and settings."""
    key = fingerprint([source_digest(Path(code)), *map(file_digest, inputs), repr(settings)])
    if not (path := stage.checkpoints / f"{key}.parquet").exists():
        write(path)
    return path
