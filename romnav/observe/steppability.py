"""What a survey costs to walk on. Costs are rough chances of failure, in per cent.

A foot points along the survey's x axis, and a cell stands for the middle of its sole.
"""

from typing import Any

import numpy as np

from romnav.core.jit import helper, kernel
from romnav.observe.survey import CELL, COLUMNS, HAZARD, HEIGHT, ROWS

RISK, HURDLES, ONWARD = 0, 1, 2  # layers; the last is two, for the left foot and the right
COST_LAYERS = 4
CERTAIN, BLOCKED = np.float32(100), np.float32(250)
STEP_WIDTH = 0.21  # m between the feet
HIGHEST_STEP: Any = np.float32(0.215)  # m


def _chances(*values: float) -> np.ndarray:
    return np.array(values, np.float32)


# The chance that a foot fails, by how many cells ahead or behind (x) or aside (y) lies a hazard, a rise or a drop.
_NEAR_HAZARD = _chances(1, 1, 1, 0.55, 0.13, 0.025, 0.004), _chances(1, 1, 0.35, 0.06, 0.008)
_NEAR_RISE = _chances(1, 1, 1, 0.35, 0.06, 0.01), _chances(1, 1, 0.25, 0.04, 0.005)
_NEAR_DROP = _chances(1, 0.6, 0.12, 0.02, 0.004, 0), _chances(1, 0.6, 0.16, 0.04, 0.012)
_NEAR_CLIFF = _chances(0, 0, 0, 0.05, 0.024, 0.014, 0.009, 0.005, 0.002)  # aside only: room to catch a push
_NEAR_SOLID = _chances(1, 1, 1, 1, 0.45, 0.22, 0.1, 0.05, 0.025, 0.01), _chances(1, 1, 0.6, 0.16, 0.04, 0.01)
_NEAR_HURDLE = _chances(1, 1, 1, 1, 0.6), _chances(1, 1, 1, 0.6, 0.2, 0.05)
_LEVEL, _SHEER = np.float32(0.012), np.float32(0.13)  # m of a step: harmless, and as bad as any
_WALL, _TALLEST = 0.33, 0.4  # m: the least rise of a wall, and the most of a hazard
_LONGEST, _NARROWEST, _WIDEST = 14, 3, 11  # cells from one foot to the other
_PAD, _HORIZON = 12, ROWS - 5
_ZERO, _ONE = np.float32(0), np.float32(1)


@helper
def stride_cost(ahead: float, wanted: float) -> float:
    return ((ahead - wanted) / 0.2) ** 2 + (max(ahead - 0.36, -0.12 - ahead, 0.0) / 0.08) ** 2


@helper
def width_cost(apart: float, wanted: float) -> float:
    return ((apart - wanted) / 0.12) ** 2 + (max(apart - 0.36, 0.0) / 0.06) ** 2 + max(0.15 - apart, 0.0) / 0.015


@helper
def climb_cost(rise: Any, width: Any) -> Any:
    """`width` is the step's `width_cost`: a side-step is harder on stairs."""
    return (np.float32(4) + np.float32(14) * width) * abs(rise) + np.float32(1500) * max(
        abs(rise) - HIGHEST_STEP, _ZERO
    )


@kernel
def appraise(costs: np.ndarray, survey: np.ndarray, stride: float, sideways: float) -> None:
    """Fill `costs` for steps that should each go `stride` ahead and `sideways` to the left."""
    heights = np.empty((ROWS + 2 * _PAD, COLUMNS + 2 * _PAD), np.float32)
    for row, column in np.ndindex(heights.shape):
        heights[row, column] = survey[
            HEIGHT, min(max(row - _PAD, 0), ROWS - 1), min(max(column - _PAD, 0), COLUMNS - 1)
        ]
    costs[RISK] = costs[HURDLES] = 0
    _near_edges(costs[RISK], heights)
    _near_cliffs(costs[RISK], heights)
    for column in range(COLUMNS):
        _near_hazards(costs, survey, column)
    for row, column in np.ndindex(ROWS, COLUMNS):
        costs[RISK, row, column] *= CERTAIN
        costs[HURDLES, row, column] += costs[HURDLES, row - 1, column] if row else 0  # a swing costs a difference
    _plan_onward(costs, survey, heights, stride, sideways)


@helper
def _near_edges(risk: np.ndarray, heights: np.ndarray) -> None:
    for ahead in range(-5, 6):
        for aside in range(-4, 5):
            if aside and (ahead % 2 or abs(ahead) > 2):
                continue
            of_rise = _NEAR_RISE[0][abs(ahead)] * _NEAR_RISE[1][abs(aside)]
            of_drop = _NEAR_DROP[0][abs(ahead)] * _NEAR_DROP[1][abs(aside)]
            for row in range(ROWS):
                here, there = heights[row + _PAD, _PAD:], heights[row + _PAD + ahead, _PAD + aside :]
                for column in range(np.uint64(COLUMNS)):
                    rise = there[column] - here[column]
                    severity = min(max(abs(rise) - _LEVEL, _ZERO) / _SHEER, _ONE)
                    chance = severity * severity * (of_rise if rise > 0 else of_drop)
                    risk[row, column] = max(risk[row, column], chance)


@helper
def _near_cliffs(risk: np.ndarray, heights: np.ndarray) -> None:
    for aside in range(1 - len(_NEAR_CLIFF), len(_NEAR_CLIFF)):
        for row in range(ROWS):
            here, there = heights[row + _PAD, _PAD:], heights[row + _PAD, _PAD + aside :]
            for column in range(np.uint64(COLUMNS)):
                cliff = here[column] - there[column] > _WALL
                risk[row, column] = max(risk[row, column], _NEAR_CLIFF[abs(aside)] if cliff else _ZERO)


@helper
def _spread(layer: np.ndarray, row: int, column: int, value: Any, weights: tuple[np.ndarray, np.ndarray]) -> None:
    along, across = weights
    for i in range(max(row - len(along) + 1, 0), min(row + len(along), ROWS)):
        for j in range(max(column - len(across) + 1, 0), min(column + len(across), COLUMNS)):
            layer[i, j] = max(layer[i, j], value * along[abs(i - row)] * across[abs(j - column)])


@helper
def _near_hazards(costs: np.ndarray, survey: np.ndarray, column: int) -> None:
    """A hazard is a hurdle to a swinging foot by how far it stands above the ground at its nearer end."""
    heights, cover = survey[HEIGHT, :, column], survey[HAZARD, :, column]
    for row in range(ROWS):
        if cover[row] > 0.05:
            _spread(costs[RISK], row, column, (cover[row] - 0.05) / 0.95, _NEAR_HAZARD)
        if cover[row] > 0.5:
            before = after = row
            while before > 0 and cover[before] > 0.2:
                before -= 1
            while after < ROWS - 1 and cover[after] > 0.2:
                after += 1
            nearer, farther = (after, before) if after - row < row - before and after < ROWS - 1 else (before, after)
            tall = heights[row] - heights[nearer if heights[row] - heights[nearer] < _TALLEST else farther]
            if 0.03 < tall < _TALLEST:
                _spread(costs[RISK], row, column, 1.0, _NEAR_SOLID)
                _spread(costs[HURDLES], row, column, min((tall / 0.07) ** 1.5, 6.0), _NEAR_HURDLE)


@kernel
def _plan_onward(costs: np.ndarray, survey: np.ndarray, heights: np.ndarray, stride: float, sideways: float) -> None:
    """The least cost of the steps from each cell to the survey's far edge, by dynamic programming from there."""
    walls = np.full(COLUMNS, 2 * ROWS)
    for row, column in np.ndindex(ROWS - 1, COLUMNS):
        top = survey[HEIGHT, row + 1, column]
        if min(top, top - survey[HEIGHT, row, column]) > _WALL and survey[HAZARD, row + 1, column] < 0.2:
            walls[column] = min(walls[column], row)

    costs[ONWARD:] = 0
    arrival, best = np.full(COLUMNS + 2 * _PAD, BLOCKED), np.empty(COLUMNS, np.float32)
    widths = np.empty((2, _WIDEST + 1), np.float32)
    for foot, apart in np.ndindex(widths.shape):
        widths[foot, apart] = width_cost(apart * CELL, STEP_WIDTH + (2 * foot - 1) * sideways)
    for row in range(_HORIZON - 1, 3, -1):
        costs[ONWARD:, row] = BLOCKED
        for turn in range(_LONGEST + 2):
            ahead = max(_LONGEST - turn, 0)  # side-steps come last, and twice, since they build on this very row
            for foot in range(2):
                _try_steps(costs, heights, arrival, best, widths[foot], foot, row, ahead, stride)
        # Going round a wall is navigation's choice. So a lane that ends at one neither draws nor repels.
        for onward in costs[ONWARD:, row]:
            level = onward.min()
            for column in range(COLUMNS):
                if row + 8 > walls[column]:
                    onward[column] = level if level < BLOCKED else 0


@helper
def _try_steps(
    costs: np.ndarray,
    heights: np.ndarray,
    arrival: np.ndarray,
    best: np.ndarray,
    widths: np.ndarray,
    foot: int,
    row: int,
    ahead: int,
    stride: float,
) -> None:
    """With `foot` in each cell of `row`, let the other one land `ahead` rows on."""
    landing, base = min(row + ahead, ROWS - 1), np.float32(stride_cost(ahead * CELL, stride))
    risk, onward = costs[RISK, landing], costs[ONWARD + 1 - foot, landing]
    passed, start, lanes = costs[HURDLES, landing], costs[HURDLES, row], arrival[_PAD:]
    for column in range(np.uint64(COLUMNS)):
        lanes[column], best[column] = risk[column] + onward[column] + passed[column] - start[column], BLOCKED
    here = heights[row + _PAD, _PAD:]
    for apart in range(_NARROWEST, _WIDEST + 1):
        first, width = _PAD + (2 * foot - 1) * apart, widths[apart]
        there, rest = heights[landing + _PAD, first:], arrival[first:]
        for column in range(np.uint64(COLUMNS)):
            best[column] = min(best[column], width + rest[column] + climb_cost(there[column] - here[column], width))
    own = costs[ONWARD + foot, row]
    for column in range(np.uint64(COLUMNS)):
        own[column] = min(own[column], base + best[column] + passed[column] - start[column])
