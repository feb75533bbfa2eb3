"""Many scenes, indexed together for kernels."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from romnav.core.device import Device
from romnav.world.graph import Graphs, gather_graphs
from romnav.world.scene import Scene
from romnav.world.solids import Solids, gather_solids


class Atlas:
    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.scenes, self._copies = scenes, dict[Device, tuple[Solids, Graphs]]()
        self.solids = gather_solids([scene.shapes for scene in scenes])
        self.graphs = gather_graphs([scene.nodes for scene in scenes])
        self.most_nodes = int(np.diff(self.graphs.first_node).max())
        for scene, nodes in zip(scenes, np.split(self.graphs.nodes, self.graphs.first_node[1:-1]), strict=True):
            scene.nodes = nodes  # one copy, not two

    def on(self, device: Device) -> tuple[Solids, Graphs]:
        """All who ask share one copy."""
        if device not in self._copies:
            self._copies[device] = device.put(self.solids), device.put(self.graphs)
        return self._copies[device]

    @cached_property
    def standing_room(self) -> np.ndarray:
        return np.concatenate([scene.standing_room for scene in self.scenes])

    @cached_property
    def near_flight(self) -> np.ndarray:
        return np.concatenate([scene.near_flight for scene in self.scenes])
