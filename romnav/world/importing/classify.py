"""Label unlabelled shapes as ground, obstacle, stair or ramp, from geometry alone."""

import numpy as np

from romnav.world.footing import CELL, HEADROOM, STEP
from romnav.world.scene import Scene
from romnav.world.shapes import Kind, Label, bounds
from romnav.world.solids import Solids, gather_solids, heights_below

LEAST_FLOOR = 6.0  # m² that a region needs to be a floor, not furniture
LEAST_RISE, PARAPET = 0.05, 0.5  # m
DEEPEST_TREAD = 0.7  # m
LEAST_SLOPE = np.cos(np.radians(2))


def classified(shapes: np.ndarray) -> Scene:
    scene = Scene(shapes)
    footing, regions = scene.footing, scene.regions
    sizes = np.bincount(regions, ~_on_roof(scene))
    on_floor = sizes[regions] >= min(LEAST_FLOOR / CELL**2, sizes.max())
    carrier, position = footing["shape"][on_floor], scene.nodes["position"][on_floor]

    # On a tread, the ground is a step higher on one side and a step lower on the other.
    solids, on_tread = gather_solids([shapes]), np.zeros(len(position), bool)
    for way in [(1, 0), (0, 1), (0.707, 0.707), (0.707, -0.707)]:
        ahead, behind = (_first_step(solids, position, sign * np.array(way)) for sign in (1, -1))
        on_tread |= ahead * behind < 0
    carried = np.bincount(carrier, minlength=len(shapes))
    tread = np.bincount(carrier, on_tread, len(shapes)) > carried / 2
    sloped = (np.abs(shapes["rotation"][:, 2]).max(axis=1) < LEAST_SLOPE) & (shapes["kind"] == Kind.BOX)

    labelled = shapes.copy()
    labelled["label"] = np.select(
        [carried == 0, sloped, tread], [Label.OBSTACLE, Label.RAMP, Label.STAIR], Label.GROUND
    )
    return Scene(labelled, footing=footing)


def _on_roof(scene: Scene) -> np.ndarray:
    """The nodes of regions that top the scene, a storey above some other. A scan shows more ceiling than floor."""
    heights, top = scene.footing["height"], bounds(scene.shapes)[1][:, 2].max()
    lower = (heights < top - PARAPET) | (heights < heights.min() + HEADROOM)
    return np.bincount(scene.regions, lower)[scene.regions] == 0


def _first_step(solids: Solids, position: np.ndarray, way: np.ndarray) -> np.ndarray:
    """The signed height of the first step within a tread's depth of each position; 0 where there is none."""
    step = np.zeros(len(position))
    for reach in np.arange(DEEPEST_TREAD, 0, -0.1):
        change = heights_below(solids, position + (*(way * reach), 2 * STEP)) - position[:, 2]
        step = np.where(np.abs(change) > LEAST_RISE, change, step)
    return np.where(np.abs(step) <= STEP, step, 0)
