"""A scene's walkable cells, seen from above."""

import numpy as np
from matplotlib.axes import Axes

from romnav.report.scenery import COLOURS
from romnav.world.footing import CELL
from romnav.world.scene import Scene


def draw_floor(axes: Axes, scene: Scene, level: float, colours: np.ndarray | None = None) -> None:
    """In each cell, the surface nearest to the height `level`. `colours` [nodes, 3] default to label and height."""
    nodes, cells = scene.nodes, scene.footing["cell"]
    height = nodes["position"][:, 2] - level
    if colours is None:
        colours = COLOURS[nodes["label"]] * (1 + 0.1 * height.clip(-3, 1))[:, None]
    shown = np.argsort(-np.abs(height))  # the nearest is written last
    if scene.kind != "outdoor":
        shown = shown[np.abs(height[shown]) < 2.5]
    first, last = cells.min(axis=0), cells.max(axis=0) + 1
    image = np.full((*(last - first), 3), 0.25)
    image[tuple((cells[shown] - first).T)] = colours[shown].clip(0, 1)
    axes.imshow(
        image.swapaxes(0, 1), origin="lower", extent=(first[0] * CELL, last[0] * CELL, first[1] * CELL, last[1] * CELL)
    )
    axes.set(xticks=[], yticks=[])
