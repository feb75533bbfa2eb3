"""Cover the marked cells of a grid with few rectangles."""

import numpy as np

from romnav.core.jit import kernel


@kernel
def cover(marked: np.ndarray) -> np.ndarray:
    """Rows of (top, left, bottom, right), the last two exclusive. Each is as large as it can be, so they overlap."""
    (rows, columns), covered, found = marked.shape, ~marked, [0][:0]
    for row in range(rows):
        for column in range(columns):
            if covered[row, column]:
                continue
            top, left, bottom, right, grew = row, column, row + 1, column + 1, True
            while grew:  # on all sides in turn, which follows a slanted edge with fewer than strips would
                area = (bottom - top) * (right - left)
                bottom += 1 if bottom < rows and marked[bottom, left:right].all() else 0
                right += 1 if right < columns and marked[top:bottom, right].all() else 0
                top -= 1 if top > 0 and marked[top - 1, left:right].all() else 0
                left -= 1 if left > 0 and marked[top:bottom, left - 1].all() else 0
                grew = (bottom - top) * (right - left) > area
            covered[top:bottom, left:right] = True
            found.extend([top, left, bottom, right])
    return np.array(found).reshape(-1, 4)
