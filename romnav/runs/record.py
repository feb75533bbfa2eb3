"""What made a stage's outputs: the commit, the settings and the compute."""

import platform
import shutil
import subprocess
from collections.abc import Mapping
from typing import Any

from romnav.core.jit import threads


def current_commit() -> tuple[str, bool]:
    """Its hash, which is empty outside git; and whether tracked files differ from it."""

    if not shutil.which("git"):
        return "", False

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.strip()

    return git("rev-parse", "--verify", "--quiet", "HEAD"), bool(git("status", "--porcelain", "--untracked-files=no"))


def record(commit: tuple[str, bool], settings: Mapping[str, Any], seconds: float) -> dict[str, Any]:
    return {
        "commit": commit[0],
        "uncommitted_changes": commit[1],
        "settings": settings,
        "compute": {"seconds_since_last_start": round(seconds), "threads": threads(), "machine": platform.machine()},
    }
