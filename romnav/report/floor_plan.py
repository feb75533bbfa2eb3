"""A scene's walkable cells and its obstacles, seen from above."""

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import ConvexHull

from romnav.report.scenery import COLOURS
from romnav.world.footing import CELL
from romnav.world.scene import Scene
from romnav.world.shapes import Kind, Label, bounds

_CORNERS = np.stack(np.meshgrid(*[(-1, 1)] * 3), axis=-1).reshape(-1, 3)
_RIMS = np.array([(np.cos(turn), np.sin(turn), end) for turn in np.arange(16) * np.pi / 8 for end in (-1, 1)])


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


def draw_obstacles(axes: Axes, shapes: np.ndarray, level: float) -> None:
    """Those of the storey at the height `level`."""
    lowest, highest = (corner[:, 2] - level for corner in bounds(shapes))
    for shape in shapes[(shapes["label"] == Label.OBSTACLE) & (lowest < 2) & (highest > 0.05)]:
        outline = (_CORNERS if shape["kind"] == Kind.BOX else _RIMS) * shape["half"]
        plan = (outline @ shape["rotation"].T + shape["centre"])[:, :2]
        axes.fill(*plan[ConvexHull(plan).vertices].T, facecolor="0.6", edgecolor="0.2", linewidth=1.2, zorder=2)
    axes.set(aspect="equal", xticks=[], yticks=[], frame_on=False)
    axes.margins(0.01)
