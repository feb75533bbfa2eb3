"""Resume a killed training, but only from a checkpoint of the same settings, code and inputs."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch

from romnav.core.config import Settings
from romnav.core.errors import RomnavError
from romnav.core.files import atomic, file_digest, fingerprint
from romnav.core.sources import source_digest

PERIOD = 20.0  # s between saves


class Checkpoint:
    def __init__(self, folder: Path, code: Path, settings: Iterable[Settings], inputs: Iterable[Path]) -> None:
        parts = [source_digest(code), *(part.model_dump_json() for part in settings), *map(file_digest, inputs)]
        self.path = folder / f"{code.stem}-{fingerprint(parts)}.pt"
        self._saved_at = -PERIOD

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(self.path, "cpu", weights_only=True)
        except Exception as error:  # torch raises half a dozen types for a damaged file
            raise RomnavError(f"the checkpoint {self.path} is damaged; delete it to start afresh") from error
        torch.set_rng_state(state.pop("torch_rng"))
        return state

    def save_if_due(self, state: Callable[[], dict[str, Any]]) -> None:
        if time.monotonic() - self._saved_at >= PERIOD:
            with atomic(self.path) as temporary:
                torch.save(state() | {"torch_rng": torch.get_rng_state()}, temporary)
            self._saved_at = time.monotonic()

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
