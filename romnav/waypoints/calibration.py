"""The commands at which a policy really moves at NaVILA's pace, so that open loop is a fair baseline."""

import numpy as np

from romnav.locomotion.tracking import hold_commands
from romnav.locomotion.walker import Locomotion
from romnav.robot.settings import PhysicsSettings
from romnav.waypoints.execution import PACE

ROUNDS, ROBOTS = 2, 6


def calibrated_commands(policy: Locomotion, physics: PhysicsSettings, rng: np.random.Generator) -> np.ndarray:
    """[2, 3]: to walk straight, and to turn left on the spot. Each round adds what the last one missed."""
    wanted = np.diag(PACE)[::2]
    commands = wanted.copy()
    for _ in range(ROUNDS):
        legs, velocities = hold_commands(policy, np.tile(commands, (ROBOTS, 1)), physics, rng)
        missed = (np.tile(wanted, (ROBOTS, 1)) - velocities.mean(axis=0)) * ~legs.fallen()[:, None]
        commands += missed.reshape(ROBOTS, 2, 3).mean(axis=0)
    return commands
