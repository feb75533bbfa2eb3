"""Walk a trained walker over flights, down the middle."""

from collections.abc import Callable, Sequence

import numpy as np

from romnav.core.jit import kernel
from romnav.locomotion.courses import Course
from romnav.locomotion.legs import Legs
from romnav.locomotion.pilot import TICKS_PER_COMMAND, steer_along_lane
from romnav.locomotion.walker import Locomotion
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings

RUN_OUT = 1.0  # m past the flight
SLOWEST = 0.25  # m/s; a slower crossing fails


def cross(
    walker: Locomotion,
    courses: Sequence[Course],
    scenes: np.ndarray,
    directions: np.ndarray,
    speeds: np.ndarray,
    physics: PhysicsSettings,
    rng: np.random.Generator,
    watch: Callable[[Legs, np.ndarray], None] = lambda legs, active: None,
) -> np.ndarray:
    """Which robots got across without a fall. Directions are +1 up and -1 down. `watch` sees every tick."""
    count, up = len(scenes), directions > 0
    length, height = np.array([(course.length, course.height) for course in courses])[scenes].T
    gap = rng.uniform(0.8, 1.5, count)
    feet = np.stack([np.where(up, -gap, length + gap), rng.uniform(-0.2, 0.2, count), np.where(up, 0, height)], axis=1)
    legs = walker.legs([course.shapes for course in courses], count, physics, rng)
    legs.place(np.arange(count), scenes, standing(feet, np.pi * ~up + rng.uniform(-0.3, 0.3, count)))

    finish_x, finish_z = np.where(up, length + RUN_OUT, -RUN_OUT), np.where(up, height, 0) + g1.PELVIS_HEIGHT
    arrived, fallen = np.zeros(count, bool), np.zeros(count, bool)
    for tick in range(round((length.max() + gap.max() + RUN_OUT) / SLOWEST / g1.CONTROL_PERIOD)):
        if not len(active := np.flatnonzero(~arrived & ~fallen)):
            break
        if tick % TICKS_PER_COMMAND == 0:
            commands = _steer(legs.robots, directions, speeds).clip(g1.COMMAND_LOW, g1.COMMAND_HIGH)
        legs.walk(walker, commands, active)
        watch(legs, active)
        fallen |= legs.fallen()
        x, _, z = legs.robots["position_w"].T
        arrived = ~fallen & (directions * (x - finish_x) > 0) & (np.abs(z - finish_z) < 0.3)
    return arrived


@kernel
def _steer(robots: np.ndarray, directions: np.ndarray, speeds: np.ndarray) -> np.ndarray:
    commands = np.empty((len(robots), 3))
    for i, robot in enumerate(robots):
        commands[i] = steer_along_lane(robot, directions[i], 0.0, speeds[i])
    return commands
