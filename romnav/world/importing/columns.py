"""Points as upright boxes: those above each cell of a grid form spans, and like spans merge."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from romnav.core.frames import rotation_about_z
from romnav.core.jit import helper, kernel
from romnav.world.shapes import SHAPE, placed

CELL = 0.1  # m
GAP = 0.25  # m without points, which parts two spans
THIN = 0.1  # m. A thinner span is one noisy surface.
LEVEL_WITHIN, ROUGH_WITHIN = 0.02, 0.12  # m by which tops may differ and merge: of thin spans, and of others
PATCH = 3  # cells to each side of a gap in a floor that is filled
LEAST_CLUSTER = 6  # spans. Fewer, with nothing near, are stray returns.
SPAN = np.dtype([("row", "i8"), ("column", "i8"), ("bottom", "f8"), ("top", "f8")])


def boxes_around(points: np.ndarray) -> np.ndarray:
    """Unlabelled. The grid follows the walls, which keeps the boxes few."""
    turned = points @ rotation_about_z(yaw := _wall_heading(points))
    corner = turned[:, :2].min(axis=0) - CELL / 2
    cells = ((turned[:, :2] - corner) // CELL).astype(np.int64)
    size, heights = cells.max(axis=0) + 1, turned[:, 2] - turned[:, 2].min()
    order = np.argsort(cells @ (size[1], 1) * 2**22 + (heights * 1000).astype(np.int64))
    spans = _without_strays(_spans(cells[order], turned[order, 2]))
    spans = np.sort(np.concatenate([spans, _patches(spans, _starts(spans, size))]), order=["row", "column", "bottom"])
    merged = _merged(spans, _starts(spans, size))
    low, high = merged[:, :3], merged[:, 3:]
    low[:, :2], high[:, :2] = corner + low[:, :2] * CELL - 1e-3, corner + high[:, :2] * CELL + 1e-3
    boxes = np.zeros(len(merged), SHAPE)
    boxes["centre"], boxes["half"], boxes["rotation"] = (low + high) / 2, (high - low) / 2, np.eye(3)
    return placed(boxes, (0, 0, 0), yaw)


def _wall_heading(points: np.ndarray) -> float:
    """The one along and across which the points bunch up most."""
    sample = np.unique((points[:: len(points) // 200_000 + 1] / (CELL / 2)).round(), axis=0)[:, :2] / 2  # in cells
    sample = sample[:: len(sample) // 30_000 + 1] + np.random.default_rng(0).uniform(-0.25, 0.25, 2)

    def bunching(yaw: float) -> float:
        along = sample @ rotation_about_z(yaw)[:2, :2]
        return float(sum(np.sum(np.bincount((each - each.min()).astype(int)) ** 2.0) for each in along.T))

    coarse = max(np.radians(np.arange(0, 90, 0.5)), key=bunching)
    return float(max(coarse + np.radians(np.arange(-0.5, 0.5, 0.05)), key=bunching))


def _starts(spans: np.ndarray, size: np.ndarray) -> np.ndarray:
    """[rows, columns, 2]: the first of each cell's spans, and one past its last."""
    ends = np.bincount(spans["row"] * size[1] + spans["column"], minlength=size.prod()).cumsum()
    return np.stack([np.r_[0, ends[:-1]], ends], axis=1).reshape(*size, 2)


def _spans(cells: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Both are sorted by cell and then by height."""
    first = np.flatnonzero(np.r_[True, (cells[1:] != cells[:-1]).any(axis=1) | (np.diff(heights) > GAP)])
    last = np.r_[first[1:], len(heights)] - 1
    low, middle, high = (heights[(first + share * (last - first)).round().astype(int)] for share in (0.05, 0.5, 0.95))
    spans = np.zeros(len(first), SPAN)
    spans["row"], spans["column"] = cells[first].T
    spans["top"] = np.where(high - low < THIN, middle, high)
    spans["bottom"] = np.where(high - low < THIN, middle - THIN / 2, low - THIN / 2)
    return spans


def _without_strays(spans: np.ndarray) -> np.ndarray:
    places = np.column_stack([spans["row"] * CELL, spans["column"] * CELL, spans["top"]])
    pairs = KDTree(places).query_pairs(2.3 * CELL, output_type="ndarray")
    cluster = connected_components(coo_array((np.ones(len(pairs), bool), pairs.T), (len(spans),) * 2), False)[1]
    return spans[(np.bincount(cluster)[cluster] >= LEAST_CLUSTER) | (spans["top"] - spans["bottom"] > GAP)]


@helper
def _span_at(spans: np.ndarray, starts: np.ndarray, row: int, column: int, height: float) -> int:
    """The one that comes within GAP of a height, or -1."""
    if 0 <= row < starts.shape[0] and 0 <= column < starts.shape[1]:
        for index in range(starts[row, column, 0], starts[row, column, 1]):
            if spans[index].bottom - GAP <= height <= spans[index].top + GAP:
                return index
    return -1


def _patches(spans: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Thin spans for the cells that a scan missed between two parts of one surface."""
    found = _gaps(spans, starts).reshape(-1, 3)
    found = found[np.lexsort(found.T[::-1])]
    found = found[
        np.r_[True, (np.diff(found[:, :2], axis=0) != 0).any(axis=1) | (np.diff(found[:, 2]) > GAP)][: len(found)]
    ]
    patches = np.zeros(len(found), SPAN)
    patches["row"], patches["column"], patches["top"] = found.T
    patches["bottom"] = patches["top"] - THIN / 2
    return patches


@kernel
def _gaps(spans: np.ndarray, starts: np.ndarray) -> np.ndarray:
    found = [0.0][:0]
    for span in spans:
        for down, right in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            for reach in range(1, 2 * PATCH + 2 if span.top - span.bottom < THIN else 0):
                other = _span_at(spans, starts, span.row + down * reach, span.column + right * reach, span.top)
                if other >= 0:
                    for step in range(1, reach):
                        found.extend([float(span.row + down * step), float(span.column + right * step), span.top])
                    break
    return np.array(found)


@helper
def _like(spans: np.ndarray, starts: np.ndarray, seed: int, row: int, column: int) -> int:
    """The span of a cell that the seed's box would stand for, or -1."""
    thin = spans[seed].top - spans[seed].bottom < GAP + THIN
    for index in range(starts[row, column, 0], starts[row, column, 1]):
        above, below = spans[index].top - spans[seed].top, spans[index].bottom - spans[seed].bottom
        if abs(above) <= (LEVEL_WITHIN if thin else ROUGH_WITHIN) and abs(below) <= GAP:
            return index
    return -1


@kernel
def _merged(spans: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Rows of the low and high corners, in cells and then metres. Each box grows from a span, on all sides in turn."""
    covered, found = np.zeros(len(spans), np.bool_), [0.0][:0]
    for seed in range(len(spans)):
        if covered[seed]:
            continue
        low = np.array([spans[seed].row, spans[seed].column])
        high, open_sides, members = low + 1, np.ones(4, np.bool_), [seed]
        while open_sides.any():
            for side in np.flatnonzero(open_sides):
                axis = side % 2
                line, count = high[axis] if side < 2 else low[axis] - 1, len(members)
                for along in range(low[1 - axis], high[1 - axis] if 0 <= line < starts.shape[axis] else 0):
                    members.append(_like(spans, starts, seed, along if axis else line, line if axis else along))
                new = np.array(members[count:])
                open_sides[side] = len(new) > 0 and new.min() >= 0 and not covered[new].all()
                if open_sides[side]:
                    low[axis], high[axis] = min(low[axis], line), max(high[axis], line + 1)
                else:
                    del members[count:]
        chosen = np.array(members)
        covered[chosen] = True
        bottom, top = spans["bottom"][chosen].min(), np.median(spans["top"][chosen])
        found.extend([float(low[0]), float(low[1]), bottom, float(high[0]), float(high[1]), top])
    return np.array(found).reshape(-1, 6)
