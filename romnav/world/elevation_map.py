"""What a LiDAR's elevation map makes of the ground, by the model that Yao et al. fitted to a real one."""

import numpy as np
from scipy.ndimage import gaussian_filter

from romnav.world.solids import gather_solids, heights_below

CELL, BLUR, NOISE = 0.05, 0.062, 0.0056  # m; the last two are standard deviations


def true_heights(shapes: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """[len(xs), len(ys)], seen from above."""
    points = np.stack(np.broadcast_arrays(xs[:, None], ys, 99.0), axis=-1)
    return heights_below(gather_solids([shapes]), points.reshape(-1, 3)).reshape(points.shape[:2])


def elevation_map(
    shapes: np.ndarray, corner: tuple[float, float], cells: tuple[int, int], rng: np.random.Generator | None
) -> np.ndarray:
    """From the `corner` of its first cell. Without `rng`, it has no noise."""
    xs, ys = (start + CELL / 2 * (np.arange(2 * count) + 0.5) for start, count in zip(corner, cells, strict=True))
    highest = (
        true_heights(shapes, xs, ys).reshape(cells[0], 2, cells[1], 2).max(axis=(1, 3))
    )  # of four returns in a cell
    blurred = gaussian_filter(highest, BLUR / CELL, mode="nearest")
    return blurred + rng.normal(0, NOISE, cells) if rng else blurred
