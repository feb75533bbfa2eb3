"""Solve −Δu = 1 on the free cells of a grid, with u = 0 on all others and beyond its rim.

Conjugate gradients in float64, preconditioned by one multigrid cycle in float32. A coarse cell joins four fine ones
and sums their equations, so thin obstacles and narrow doors exist at every level. Each level is a square with a ring
of zeros, flattened, so that a cell's neighbours are at ±1 and ±width and every loop vectorises.
"""

import numpy as np

from romnav.core.jit import helper, kernel

TOLERANCE = 1e-4  # of the residual's norm, relative to the forcing's
MOST_ITERATIONS = 100
_DAMPING = np.array([0.56, 1.39], np.float32)  # of two Jacobi sweeps: Chebyshev's choice for rough errors
_COARSE_SHARE = np.float32(0.55)  # Summed equations are nearly twice too stiff for smooth errors.
# The rows of a hierarchy. The first two are a cell's links to the next in its row, and in its column.
_ALONG, _ACROSS, _DIAGONAL, _INVERSE, _FORCING, _SOLUTION, _SCRATCH = range(7)
_ONE = np.uint64(1)


@kernel
def solve_poisson(free: np.ndarray, tolerance: float) -> np.ndarray:
    """`free` [n, n] are booleans, and n is a power of two. Lengths are in cells."""
    side, width = len(free), len(free) + 2
    levels, starts = _hierarchy(free)
    residual = (levels[_INVERSE, : width * width] > 0).astype(np.float64)
    solution, direction, pushed = np.zeros_like(residual), np.zeros_like(residual), np.zeros_like(residual)
    is_free, left = residual.copy(), residual.sum()
    enough, last_alignment = tolerance**2 * left, 1.0
    for _ in range(MOST_ITERATIONS):
        if left <= enough:
            break
        forcing, correction = levels[_FORCING], levels[_SOLUTION]
        for cell in range(len(residual)):
            forcing[cell] = residual[cell]
        _cycle(levels, starts, side)
        alignment = 0.0
        for cell in range(len(residual)):
            alignment += residual[cell] * correction[cell]
        kept, last_alignment = alignment / last_alignment, alignment
        for cell in range(len(residual)):
            direction[cell] = correction[cell] + kept * direction[cell]
        step, left = alignment / _laplacian(pushed, direction, is_free, np.uint64(width)), 0.0
        for cell in range(len(residual)):
            solution[cell] += step * direction[cell]
            residual[cell] -= step * pushed[cell]
            left += residual[cell] ** 2
    return solution.reshape(width, width)[1:-1, 1:-1].copy()


@helper
def _laplacian(out: np.ndarray, values: np.ndarray, is_free: np.ndarray, width: np.uint64) -> float:
    """Fill `out` with −Δ of `values`, and return the dot product of the two."""
    product = 0.0
    for cell in range(width, np.uint64(len(values)) - width):
        neighbours = values[cell - _ONE] + values[cell + _ONE] + values[cell - width] + values[cell + width]
        out[cell] = is_free[cell] * (4 * values[cell] - neighbours)
        product += out[cell] * values[cell]
    return product


@kernel
def _hierarchy(free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All levels end to end, from the finest down to one cell; and where each starts."""
    side = len(free)
    widths = np.array([(side >> level) + 2 for level in range(32) if side >> level])
    starts = np.concatenate((np.zeros(1, np.int64), np.cumsum(widths**2)))
    levels = np.zeros((7, starts[-1]), np.float32)
    along, across, diagonal, inverse = levels[_ALONG], levels[_ACROSS], levels[_DIAGONAL], levels[_INVERSE]
    for row in range(side):
        for column in range(side):
            diagonal[np.uint64((row + 1) * widths[0] + column + 1)] = 4 * free[row, column]
    for cell in range(np.uint64(starts[1] - widths[0])):
        along[cell] = diagonal[cell] * diagonal[cell + _ONE] / 16
        across[cell] = diagonal[cell] * diagonal[cell + np.uint64(widths[0])] / 16
    for level in range(1, len(widths)):
        above = np.uint64(widths[level - 1])
        for row in range(1, widths[level] - 1):
            for column in range(1, widths[level] - 1):
                joined = np.uint64(starts[level] + row * widths[level] + column)
                first = np.uint64(starts[level - 1] + (2 * row - 1) * widths[level - 1] + 2 * column - 1)
                second, third, fourth = first + _ONE, first + above, first + above + _ONE
                within = along[first] + along[third] + across[first] + across[second]
                whole = diagonal[first] + diagonal[second] + diagonal[third] + diagonal[fourth]
                diagonal[joined] = _COARSE_SHARE * (whole - 2 * within)
                along[joined] = _COARSE_SHARE * (along[second] + along[fourth])
                across[joined] = _COARSE_SHARE * (across[third] + across[fourth])
    for cell in range(np.uint64(len(diagonal))):
        inverse[cell] = np.float32(diagonal[cell] > 0) / max(diagonal[cell], np.float32(1e-6))
    return levels, starts


@helper
def _relax(out: np.ndarray, values: np.ndarray, levels: np.ndarray, start: int, width: int, damping: float) -> None:
    """A Jacobi sweep from `values` into `out`. With no `damping`, the residual instead."""
    row = np.uint64(width)
    for cell in range(np.uint64(start + width), np.uint64(start + width * (width - 1))):
        ahead, behind, below, above = values[cell + _ONE], values[cell - _ONE], values[cell + row], values[cell - row]
        if start == 0:  # The finest links are all 1, or lead to a zero. Not to load them saves a tenth of the time.
            pull = np.float32(levels[_INVERSE, cell] > 0) * (
                ahead + behind + below + above - np.float32(4) * values[cell]
            )
        else:
            pull = levels[_ALONG, cell] * ahead + levels[_ALONG, cell - _ONE] * behind
            pull += levels[_ACROSS, cell] * below + levels[_ACROSS, cell - row] * above
            pull -= levels[_DIAGONAL, cell] * values[cell]
        residual = levels[_FORCING, cell] + pull
        out[cell] = values[cell] + damping * levels[_INVERSE, cell] * residual if damping else residual


@kernel
def _cycle(levels: np.ndarray, starts: np.ndarray, side: int) -> None:
    """From the finest level's forcing to an approximate solution. It is symmetric, as conjugate gradients need."""
    forcing, inverse, solution, scratch = levels[_FORCING], levels[_INVERSE], levels[_SOLUTION], levels[_SCRATCH]
    coarsest = len(starts) - 2
    for level in range(coarsest + 1):
        start, width = starts[level], (side >> level) + 2
        for cell in range(np.uint64(start), np.uint64(starts[level + 1])):
            scratch[cell] = _DAMPING[0] * inverse[cell] * forcing[cell]
        _relax(solution, scratch, levels, start, width, _DAMPING[1])
        _relax(scratch, solution, levels, start, width, np.float32(0))
        for row in range(1, width // 2 if level < coarsest else 0):
            coarse = np.uint64(starts[level + 1] + row * (width // 2 + 1) + 1)
            upper, lower = np.uint64(start + (2 * row - 1) * width + 1), np.uint64(start + 2 * row * width + 1)
            for column in range(np.uint64(width // 2 - 1)):
                left, right = column + column, column + column + _ONE
                forcing[coarse + column] = (
                    scratch[upper + left] + scratch[upper + right] + scratch[lower + left] + scratch[lower + right]
                )
    for level in range(coarsest - 1, -1, -1):
        start, width = starts[level], (side >> level) + 2
        for row in range(1, width - 1):
            coarse = np.uint64(starts[level + 1] + (row + 1) // 2 * (width // 2 + 1) + 1)
            fine = np.uint64(start + row * width + 1)
            for column in range(np.uint64(width // 2 - 1)):
                for part in (fine + column + column, fine + column + column + _ONE):
                    scratch[part] = solution[part] + solution[coarse + column] * np.float32(inverse[part] > 0)
        _relax(solution, scratch, levels, start, width, _DAMPING[1])
        _relax(scratch, solution, levels, start, width, _DAMPING[0])
        for cell in range(np.uint64(start), np.uint64(starts[level + 1])):
            solution[cell] = scratch[cell]
