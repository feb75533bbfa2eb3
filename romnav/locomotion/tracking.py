"""How well a walker holds commands on level ground, and the corrections that make it hold them better."""

import numpy as np

from romnav.core.frames import turn, yaw_of
from romnav.core.jit import kernel
from romnav.locomotion.courses import yard
from romnav.locomotion.legs import Legs
from romnav.locomotion.walker import Locomotion, Walker
from romnav.observe.correction import CORRECTS, command_terms
from romnav.observe.gait import STEP_TICKS
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings

SETTLE, STRIDES = 100, 5  # control periods, and then the strides that are measured
ROUNDS, ROBOTS = 3, 96  # of a calibration


def hold_commands(
    walker: Locomotion, commands: np.ndarray, physics: PhysicsSettings, rng: np.random.Generator
) -> tuple[Legs, np.ndarray]:
    """The robots, still walking; and their mean velocities over each stride, [STRIDES, robots, 3], free of its sway."""
    count, velocities = len(commands), []
    legs = walker.legs([yard(rng, obstacles=0).shapes], count, physics, rng)
    legs.place(np.arange(count), np.zeros(count, int), standing(np.zeros((count, 3)), np.zeros(count)))
    for _ in range(SETTLE + STRIDES * 2 * STEP_TICKS):
        legs.walk(walker, commands)
        velocities.append(_own_velocities(legs.robots))
    return legs, np.reshape(velocities[SETTLE:], (STRIDES, -1, count, 3)).mean(axis=1)


def calibrate(walker: Walker, physics: PhysicsSettings, rng: np.random.Generator) -> None:
    """Add what is still missed to the walker's corrections, in rounds. PPO leaves side-steps at half their command."""
    for _ in range(ROUNDS):
        commands = rng.uniform(g1.COMMAND_LOW, g1.COMMAND_HIGH, (ROBOTS, 3))
        commands[: ROBOTS // 4, 0] = g1.COMMAND_HIGH[0]  # navigation mostly asks for full speed
        commands[: ROBOTS // 2, 2] *= 0.3  # and gentle turns
        legs, velocities = hold_commands(walker, commands, physics, rng)
        upright, missed = ~legs.fallen(), commands - velocities.mean(axis=0)
        walker.corrections += CORRECTS * np.linalg.lstsq(command_terms(commands[upright]), missed[upright])[0]


@kernel
def _own_velocities(robots: np.ndarray) -> np.ndarray:
    velocities = np.empty((len(robots), 3))
    for i, robot in enumerate(robots):
        forward, left = turn(robot.velocity_w[0], robot.velocity_w[1], -yaw_of(robot.quat))
        velocities[i] = forward, left, robot.spin_b[2]
    return velocities
