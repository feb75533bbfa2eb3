"""What only the simulator knows: true surveys, and which hazard a robot touches."""

from typing import Any

import numpy as np

from romnav.core.frames import into_world, turn
from romnav.core.jit import helper, kernel
from romnav.observe.survey import CELL, COLUMNS, HAZARD, HEIGHT, HEIGHT_LIMIT, ROWS, cell_centre
from romnav.world.hazards import Litter, is_near, outside, reaches
from romnav.world.solids import Solids, height_below

SOLE = np.array([(x, y, 0.0) for x in np.linspace(-0.058, 0.143, 7) for y in (-0.04, 0, 0.04)])  # m from the ankle
ALONE, FURNISHED = 0.35, 0.07  # m of reach: where hazards are the only obstacles, and where an arm may meet a door
WETTED = 0.01  # m above a stain, within which a sole touches it


@kernel
def survey_truly(
    first: int,
    last: int,
    which: np.ndarray,
    surveys: np.ndarray,
    anchors: np.ndarray,
    scene: np.ndarray,
    solids: Solids,
    litter: Litter,
) -> None:
    """Nothing above HEIGHT_LIMIT is mapped, so a survey is of the robot's own storey."""
    for i in which[first:last]:
        anchor, base = anchors[i], anchors[i].position[2]
        cos, sin = turn(1.0, 0.0, anchor.yaw)
        for row, column in np.ndindex(ROWS, COLUMNS):
            x, y = cell_centre(anchor, cos, sin, row, column)
            z = height_below(solids, scene[i], x, y, base + HEIGHT_LIMIT)
            surveys[i, HEIGHT, row, column], surveys[i, HAZARD, row, column] = max(z - base, -HEIGHT_LIMIT), 0
        for item in litter.items[litter.first_item[scene[i]] : litter.first_item[scene[i] + 1]]:
            if not item.harmless and is_near(item, anchor.position[0], anchor.position[1], 2.0):
                _cover(surveys[i], item, anchor, cos, sin)


@helper
def _cover(survey: np.ndarray, item: Any, anchor: Any, cos: float, sin: float) -> None:
    for row in range(ROWS):
        for column in range(COLUMNS):
            x, y = cell_centre(anchor, cos, sin, row, column)
            if is_near(item, x, y, CELL) and reaches(item, anchor.position[2] + survey[HEIGHT, row, column]):
                survey[HAZARD, row, column] = max(survey[HAZARD, row, column], min(0.5 - outside(item, x, y) / CELL, 1))


@helper
def gap_above(item: Any, robot: Any, foot: int, solids: Solids, scene: int) -> float:
    """From the item's top to the lowest part of the sole over it; 9 where none is."""
    ankle, least = robot.sole_position_w[foot], 9.0
    if not item.harmless and is_near(item, ankle[0], ankle[1], 0.15):
        for point in SOLE:
            x, y, z = into_world(robot.sole_quat[foot], point)
            x, y, z = x + ankle[0], y + ankle[1], z + ankle[2]
            if outside(item, x, y) < 0:
                top = item.centre[2] + item.height if item.height else height_below(solids, scene, x, y, z + 0.1)
                least = min(least, z - top if reaches(item, top) and z > top - 0.3 else 9.0)
    return least


@helper
def _gap_beside(item: Any, robot: Any, foot: int) -> float:
    """From the item's outline to the nearest part of the sole, in the plan."""
    ankle, least = robot.sole_position_w[foot], 9.0
    for point in SOLE:
        x, y, _ = into_world(robot.sole_quat[foot], point)
        least = min(least, outside(item, x + ankle[0], y + ankle[1]))
    return least


@helper
def _touched(robot: Any, solids: Solids, scene: int, litter: Litter, reach: float) -> int:
    touched, least = -1, reach
    for index in range(litter.first_item[scene], litter.first_item[scene + 1]):
        item = litter.items[index]
        for foot in range(2):
            if item.height == 0 and gap_above(item, robot, foot, solids, scene) < WETTED:
                return index
            if item.height > 0 and robot.collided and abs(robot.position_w[2] - item.centre[2]) < 1.5:
                away = _gap_beside(item, robot, foot)
                touched, least = (index, away) if away < least else (touched, least)
    return touched


@kernel
def touched_items(
    robots: np.ndarray, scene: np.ndarray, solids: Solids, litter: Litter, reach: float = ALONE
) -> np.ndarray:
    """For each robot, the index in `litter.items` of a hazard that it touches, or -1.

    A collision is with the nearest solid item, if a sole is within `reach` of one.
    """
    return np.array([_touched(robots[i], solids, scene[i], litter, reach) for i in range(len(robots))])
