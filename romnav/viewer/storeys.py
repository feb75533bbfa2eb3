"""A scene's shapes, sorted into storeys that can be hidden."""

import numpy as np
from scipy.signal import find_peaks

from romnav.world.footing import CELL
from romnav.world.scene import Scene
from romnav.world.shapes import bounds

BIN, LEAST_STOREY, LEAST_AREA = 0.1, 2.0, 4.0  # m, m and m²
SLAB = 0.6  # m under a floor that belong to its storey


def storey_levels(scene: Scene) -> np.ndarray:
    """The heights with the most floor, a roof included."""
    heights = scene.footing["height"]
    area = np.bincount(((heights - heights.min()) / BIN).round().astype(int)) * CELL**2
    peaks, _ = find_peaks(np.r_[0, area, 0], min(LEAST_AREA, area.max()), distance=LEAST_STOREY / BIN)
    return np.asarray(heights.min() + (peaks - 1) * BIN)


def storeys_of(shapes: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return storey_at(bounds(shapes)[0][:, 2], levels)


def storey_at(heights: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return np.searchsorted(levels[1:], heights + SLAB)
