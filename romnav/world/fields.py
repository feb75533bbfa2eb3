"""A distance field for each robot, on either device."""

from typing import Any

import numpy as np
from numba import cuda

from romnav.core.device import NOBODY, Array, Device
from romnav.core.jit import kernel
from romnav.world.footing import CELL
from romnav.world.geometry import FAR
from romnav.world.graph import Graphs
from romnav.world.wavefront import offer, spread

BLOCKS, THREADS = 264, 256  # two blocks for each of an H100's multiprocessors


class Fields:
    """`values[i]` is robot i's field, over the nodes of its scene. See `spread` for `limit` and `guide`."""

    def __init__(self, device: Device, graphs: Graphs, count: int, most_nodes: int, limit: float, guide: bool) -> None:
        self.values, self._device = device.zeros((count, most_nodes), np.float32), device
        self._arguments = self.values, graphs, float(limit), guide
        self._lists = device.empty((min(BLOCKS, count) * device.is_cuda, 3, most_nodes), np.int32)

    def renew(self, orders: Array) -> None:
        """Each row of `orders` holds a robot or NOBODY, a scene, and the node from which to spread."""
        if self._device.is_cuda:
            self._device.run_blocks(_spread_on_gpu, (len(self._lists),), THREADS, orders, self._lists, *self._arguments)
        else:
            self._device.run(_spread_on_cpu, len(orders), orders, *self._arguments, costly=True)


@kernel
def _spread_on_cpu(
    first: int, last: int, orders: np.ndarray, fields: np.ndarray, graphs: Graphs, limit: float, guide: bool
) -> None:
    for robot, scene, source in orders[first:last]:
        if robot != NOBODY:
            nodes = graphs.nodes[graphs.first_node[scene] : graphs.first_node[scene + 1]]
            spread(fields[robot], nodes, np.array([source]), limit, guide)


@cuda.jit(fastmath=True)
def _spread_on_gpu(arguments: tuple[Any, ...]) -> None:
    """A block spreads one field. In each turn its threads share out a list of the nodes whose values have changed.

    Those within the wavefront, which advances a cell each turn, make offers to their neighbours. The others wait.
    """
    orders, all_lists, fields, graphs, limit, guide = arguments
    thread, lists, sizes = cuda.threadIdx.x, all_lists[cuda.blockIdx.x], cuda.shared.array(2, np.int32)
    for row in range(cuda.blockIdx.x, len(orders), cuda.gridDim.x):
        if orders[row, 0] == NOBODY:
            continue
        field, scene, source = fields[orders[row, 0]], orders[row, 1], orders[row, 2]
        nodes = graphs.nodes[graphs.first_node[scene] : graphs.first_node[scene + 1]]
        for node in range(thread, len(nodes), THREADS):
            field[node], lists[2, node] = FAR, -1
        cuda.syncthreads()
        if thread == 0:
            field[source], lists[0, 0], sizes[0], sizes[1] = 0, source, 1, 0
        cuda.syncthreads()
        turn = 0
        while sizes[turn % 2]:
            for entry in range(thread, sizes[turn % 2], THREADS):
                node = lists[turn % 2, entry]
                if field[node] > turn * CELL:
                    _list_for(turn + 1, node, lists, sizes)
                    continue
                for way in range(4 if guide else 8):
                    beyond, offered = offer(nodes, field, node, way, guide)
                    value = np.float32(offered)
                    if value < FAR and value <= limit and value < cuda.atomic.min(field, beyond, value):
                        _list_for(turn + 1, beyond, lists, sizes)
            cuda.syncthreads()
            if thread == 0:
                sizes[turn % 2] = 0
            turn += 1
            cuda.syncthreads()


@cuda.jit(device=True)
def _list_for(turn: int, node: int, lists: np.ndarray, sizes: np.ndarray) -> None:
    """The first two `lists` take turns. The third holds the last turn for which each node was listed."""
    if cuda.atomic.exch(lists, (2, node), turn) != turn:
        lists[turn % 2, cuda.atomic.add(sizes, turn % 2, 1)] = node
