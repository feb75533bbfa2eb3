"""Whether a cluster can ever run a task. Ray itself would wait for ever."""

import math
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from romnav.core.errors import RomnavError

PATIENCE = 3600.0  # s, for machines that the autoscaler may start
GRACE = 5.0  # s, for a node that is just joining
Resources = Mapping[str, float]


class Needs(NamedTuple):
    """Of one worker."""

    cores: int
    gpus: int

    def fits(self, node: Resources) -> int:
        """How many such workers fit on a node."""
        by_gpus = node.get("GPU", 0) // self.gpus if self.gpus else math.inf
        return int(min(node.get("CPU", 0) // self.cores, by_gpus))


class Group(NamedTuple):
    """Machines that the autoscaler may run. A lab's own do not state their resources until they join."""

    resources: Resources
    most: float


def launched_groups() -> list[Group]:
    """From the file that Ray's launcher leaves on the head. Ray has no call that tells them."""
    file = Path.home() / "ray_bootstrap_config.yaml"
    config = YAML(typ="safe").load(file) if file.exists() else {}
    return [
        Group(kind.get("resources", {}), kind.get("max_workers", 0) + (name == config["head_node_type"]))
        for name, kind in config.get("available_node_types", {}).items()
    ]


class Vigil:
    def __init__(self, needs: Needs) -> None:
        self._needs, self._last_met = needs, time.monotonic()

    def check(self, workers: int, nodes: Sequence[Resources], groups: Sequence[Group]) -> None:
        """Raise once it is clear that `workers` will not run together. Call it while they wait."""
        if (room := sum(map(self._needs.fits, nodes))) >= workers:
            self._last_met = time.monotonic()
            return
        unknown = sum(group.most for group in groups if "CPU" not in group.resources) > len(nodes)
        planned = sum(fits * group.most for group in groups if (fits := self._needs.fits(group.resources)))
        hopeful, waited = unknown or planned >= workers, time.monotonic() - self._last_met
        if waited > (PATIENCE if hopeful else GRACE):
            raise RomnavError(
                f"this stage needs {workers} worker(s) at once, each with {self._needs.cores} core(s) and "
                f"{self._needs.gpus} GPU(s), but the cluster has room for {room}, and "
                + (f"no more came in {waited / 60:.0f} minutes" if hopeful else "cannot grow to that")
                + "; change `workers`, `cores` or `device` in the profile, or add machines"
            )
