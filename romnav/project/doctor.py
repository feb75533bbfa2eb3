"""What is installed, what is missing, and how to get it."""

import shutil
from ctypes.util import find_library
from importlib import metadata
from typing import NamedTuple

from packaging.requirements import Requirement

from romnav.core.extras import remedy

EXTRAS = {
    "ros": ("romnav replay and serve", remedy("ros")),
    "bench": ("romnav bench", remedy("bench")),
    "aws": ("cluster/gpu.yaml", remedy("aws")),
    "cuda": ("device: cuda", "make setup-isaaclab"),
    "isaaclab": ("physics: isaaclab", "make setup-isaaclab, with Python 3.12"),
}
CORE = "everything"


class Finding(NamedTuple):
    needed_for: str
    missing: str  # empty if nothing is
    remedy: str


def examine() -> dict[str, Finding]:
    findings = {"libraries": Finding(CORE, _unmet(""), "in a clone of romnav, run: pip install .")}
    findings |= {f"{name} extra": Finding(use, _unmet(name), cure) for name, (use, cure) in EXTRAS.items()}
    present = {
        "DINOv2": (_has_backbone(), "the student", "it is downloaded on first use (88 MB), or give --backbone"),
        "git": (shutil.which("git"), "the commit in each run's record", "apt install git"),
        "OSMesa": (find_library("OSMesa"), "romnav bench", "apt install libosmesa6"),
        "NVIDIA driver": (find_library("cuda"), "device: cuda", "use a machine with an NVIDIA GPU"),
    }
    return findings | {name: Finding(use, "" if found else name, cure) for name, (found, use, cure) in present.items()}


def _version(name: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=name)), None)


def _unmet(extra: str) -> str:
    wanted = [Requirement(line) for line in metadata.requires("romnav") or ()]
    wanted = [each for each in wanted if (f'extra == "{extra}"' in str(each.marker) if extra else not each.marker)]
    return ", ".join(
        f"{each.name}{each.specifier}" + (f" (found {found})" if found else "")
        for each in wanted
        if not (found := _version(each.name)) or not each.specifier.contains(found, prereleases=True)
    )


def _has_backbone() -> bool:
    if not _version("huggingface_hub"):
        return False
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache("facebook/dinov2-small", "model.safetensors"), str)
