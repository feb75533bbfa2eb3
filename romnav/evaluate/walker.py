"""The walker's benchmark: a long flight in both directions, and velocity tracking on level ground."""

from typing import Any

import numpy as np

from romnav.core.seeds import generator
from romnav.locomotion.courses import stair_course
from romnav.locomotion.crossing import cross
from romnav.locomotion.tracking import hold_commands
from romnav.locomotion.walker import Locomotion
from romnav.robot import g1
from romnav.robot.settings import PhysicsSettings

WIDTH = 1.5  # m, with a drop on both sides
SPEEDS = (0.5, 1.0)  # m/s
STOP = 100  # control periods


def evaluate_walker(
    walker: Locomotion, physics: PhysicsSettings, trials: int, seed: int, **flight: Any
) -> dict[str, Any]:
    tracking = _track(walker, physics, trials, generator(seed, "tracking"))
    return {"episodes": trials, **climb_stairs(walker, physics, trials, seed, **flight), **tracking}


def climb_stairs(
    walker: Locomotion,
    physics: PhysicsSettings,
    trials: int,
    seed: int,
    steps: int = 16,
    rise: float = 0.16,
    run: float = 0.3,
) -> dict[str, float]:
    """The share of `trials` that get up the flight, and of as many that get down."""
    rng, directions = generator(seed, "stairs"), np.repeat([1, -1], trials)
    scenes, speeds = np.zeros(2 * trials, int), rng.uniform(*SPEEDS, 2 * trials)
    crossed = cross(walker, [stair_course(steps, rise, run, WIDTH)], scenes, directions, speeds, physics, rng)
    return {"up": crossed[:trials].mean(), "down": crossed[trials:].mean()}


def _track(walker: Locomotion, physics: PhysicsSettings, trials: int, rng: np.random.Generator) -> dict[str, float]:
    """Hold random commands, then stop. The lag is the distance that the robots coast, over their speed."""
    commands = rng.uniform(g1.COMMAND_LOW, g1.COMMAND_HIGH, (trials, 3))
    legs, velocities = hold_commands(walker, commands, physics, rng)
    error, speed = velocities - commands, np.linalg.norm(velocities[-1, :, :2], axis=1)
    start, coasted = legs.robots["position_w"][:, :2].copy(), np.zeros(trials)
    for _ in range(STOP):
        legs.walk(walker, np.zeros_like(commands))
        coasted = np.maximum(coasted, np.linalg.norm(legs.robots["position_w"][:, :2] - start, axis=1))
    return {
        "stopping_lag": coasted @ speed / (speed @ speed),
        "velocity_error": np.linalg.norm(error[..., :2], axis=-1).mean(),
        "yaw_rate_error": np.abs(error[..., 2]).mean(),
    }
