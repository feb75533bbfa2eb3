"""A project of one's own: the DAG, its settings, and a copy of the package that the DAG runs and watches."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from romnav.core.errors import RomnavError
from romnav.core.sources import PACKAGE

# A wheel has these in a folder of their own; pyproject.toml lists them too.
TEMPLATE = PACKAGE.parent if (PACKAGE.parent / "dvc.yaml").exists() else PACKAGE.parent / "romnav_project"
FILES = (
    *(".dvc/config", ".dvcignore", ".gitignore", "Makefile", "README.md", "dvc.yaml", "params.yaml"),
    *("pyproject.toml", "requirements-isaaclab.lock", "requirements.lock"),
)
FOLDERS, PROFILES = ("cluster", "configs", "pipelines"), ("quick", "smoke", "full", "paper")


def lay_out(folder: Path, profile: str) -> None:
    """`profile` becomes that of a plain `dvc repro`."""
    if profile not in PROFILES:
        raise RomnavError(f"there is no profile {profile!r}; choose from {', '.join(PROFILES)}")
    if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - {".git", ".venv"}):
        raise RomnavError(f"a project needs a new or empty folder, not {folder}")
    (folder / ".dvc").mkdir(parents=True)
    for source in (PACKAGE, *(TEMPLATE / name for name in FOLDERS)):
        shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("__pycache__", "dvc.lock"))
    for name in FILES:
        shutil.copyfile(TEMPLATE / name, folder / name)
    (folder / ".dvc/.gitignore").write_text("/config.local\n/tmp\n/cache\n", encoding="utf-8")
    _link_copies(folder)
    _edit(folder / "dvc.yaml", "echo .venv", f"echo {shlex.quote(sys.prefix)}")
    _edit(folder / "pipelines/walker/dvc.yaml", "echo .venv", f"echo {shlex.quote(sys.prefix)}")
    if not (folder / ".git").exists():
        _edit(folder / ".dvc/config", "[core]\n", "[core]\n    no_scm = true\n")
    if profile != "quick":
        shutil.rmtree(folder / "pipelines" / profile)  # DVC refuses two stages with one output
        _edit(folder / "params.yaml", "\nprofile: quick", f"\nprofile: {profile}")
        _edit(folder / "Makefile", "quick", profile)
        _edit(folder / "cluster/run.py", '"quick"', f'"{profile}"')


def _link_copies(folder: Path) -> None:
    """The profiles share the DAG and their settings by links, which a wheel holds as copies."""
    originals = [folder / "dvc.yaml", folder / "pipelines/walker/dvc.yaml", *folder.glob("configs/*.yaml")]
    by_content = {file.read_bytes(): file for file in originals}
    for file in list(folder.glob("pipelines/*/*.yaml")):
        if (original := by_content.get(file.read_bytes(), file)) != file:
            file.unlink()
            file.symlink_to(os.path.relpath(original, file.parent))


def _edit(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
