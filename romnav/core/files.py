"""Artifact files: written atomically, and stamped with what they hold and a format version."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from romnav.core.errors import RomnavError

FORMAT_VERSION = 1


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    with atomic(path) as temporary:
        temporary.write_text(json.dumps(value, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def fingerprint(parts: Iterable[str]) -> str:
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]


def stamp(holds: str, facts: dict[str, Any]) -> str:
    """The JSON that goes into an artifact's metadata, under the key `romnav`."""
    return json.dumps({"holds": holds, "format": FORMAT_VERSION, **facts})


def read_stamp(path: Path, text: str | bytes | None, holds: str) -> dict[str, Any]:
    """The facts of a stamp, once it is known to be of the expected kind and format."""
    facts = json.loads(text or "{}")
    found, version = facts.pop("holds", "no romnav data"), facts.pop("format", None)
    if found != holds:
        raise RomnavError(f"{path} holds {found}, not {holds}")
    if version != FORMAT_VERSION:
        raise RomnavError(f"{path} has format {version}; this romnav reads format {FORMAT_VERSION}")
    return facts
