"""The hazard benchmark: cross corridors with no fall, no exit and no touch."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from romnav.core.jit import kernel
from romnav.core.progress import progress
from romnav.core.seeds import generator
from romnav.core.tables import Columns, joined
from romnav.evaluate.settings import HazardSettings
from romnav.evaluate.statistics import estimate
from romnav.locomotion.legs import Legs
from romnav.locomotion.walker import Walker
from romnav.robot import g1
from romnav.robot.physics import standing
from romnav.semantic.env import SPEED, in_a_gap, steer_to_far_end
from romnav.semantic.perturbations import Shoves, perturbed_build
from romnav.semantic.policy import Stepper
from romnav.semantic.truth import touched_items
from romnav.world.corridors import LENGTH, START, TERRAINS, WIDTH, Corridor, make_corridor
from romnav.world.hazards import CLASSES, gather_litter

TIME_LIMIT = 30.0  # s
HOLDS = "corridor episodes"  # in a file
LAYOUT_SEEDS = 5  # among which the episodes are shared
MOST_ROBOTS = 480  # at a time
REACHED = 0.3  # m short of a hazard's middle, which the pelvis must pass


class Ending(IntEnum):
    TIMED_OUT = 0
    ARRIVED = 1
    TOUCHED = 2
    FELL = 3
    LEFT = 4


class Trial(NamedTuple):
    terrain: str
    level: int
    number: int


Watch = Callable[[Legs, np.ndarray], None]


@lru_cache(3 * MOST_ROBOTS)
def corridor_of(trial: Trial, seed: int) -> Corridor:
    indices = trial.level, trial.number % LAYOUT_SEEDS, trial.number // LAYOUT_SEEDS
    return make_corridor(trial.terrain, trial.level, generator(seed, f"benchmark {trial.terrain}", *indices))


def run_level(policy: Stepper | Walker, level: int, perturbation: float, settings: HazardSettings) -> Columns:
    """Layouts depend on the seed and the level alone."""
    trials = [Trial(terrain, level, number) for number in range(settings.episodes) for terrain in TERRAINS]
    batches = [trials[first : first + MOST_ROBOTS] for first in range(0, len(trials), MOST_ROBOTS)]
    return joined([run_trials(policy, batch, perturbation, settings) for batch in batches])


def run_trials(
    policy: Stepper | Walker,
    trials: Sequence[Trial],
    perturbation: float,
    settings: HazardSettings,
    watch: Watch = lambda legs, active: None,
) -> Columns:
    """Every policy meets the same starts, bodies, pushes and looks."""
    seed, physics = settings.seed, settings.physics
    count, corridors = len(trials), [corridor_of(trial, seed) for trial in trials]
    rng, own_rng = (generator(seed, purpose, trials[0].level, trials[0].number) for purpose in ("shoves", "sensors"))
    scenes, items = zip(*corridors, strict=True)
    everyone, scales, litter = np.arange(count), np.full(count, perturbation), gather_litter(items)
    if isinstance(policy, Walker):
        legs = policy.legs(scenes, count, physics, own_rng)
    else:
        legs = policy.legs(scenes, count, physics, own_rng, items)
        legs.perturb(everyone, scales)
    feet = np.c_[START + rng.uniform(-0.1, 0.1, count), rng.uniform(-0.1, 0.1, count), np.zeros(count)]
    builds = [perturbed_build(perturbation, rng) for _ in trials]
    legs.place(everyone, everyone, standing(feet, rng.uniform(-0.1, 0.1, count)), builds=builds)

    shoves, active = Shoves(count, rng), everyone
    endings, seconds = np.full(count, Ending.TIMED_OUT), np.zeros(count)
    for _ in progress(range(round(settings.time_limit / g1.CONTROL_PERIOD)), "corridors"):
        legs.physics.push(shoves.next(scales))
        legs.walk(policy, _steer(legs.robots), active)
        watch(legs, active)
        seconds[active] += g1.CONTROL_PERIOD
        touched, (x, y, _) = touched_items(legs.robots, everyone, legs.solids, litter), legs.robots["position_w"].T
        ended = touched >= 0, legs.fallen() | in_a_gap(legs.robots), np.abs(y) > WIDTH / 2, x > LENGTH
        endings[active] = np.select(ended, [Ending.TOUCHED, Ending.FELL, Ending.LEFT, Ending.ARRIVED])[active]
        if not len(active := np.flatnonzero(endings == Ending.TIMED_OUT)):
            break

    owner = np.repeat(everyone, np.diff(litter.first_item))
    struck = np.isin(np.arange(len(owner)), touched[endings == Ending.TOUCHED])
    reached = struck | (~litter.items["harmless"] & (x[owner] > litter.items["centre"][:, 0] - REACHED))
    counts = {
        f"{what}.{name}": np.bincount(owner[which & np.isin(litter.items["kind"], kinds)], minlength=count)
        for name, kinds in CLASSES.items()
        for what, which in (("touched", struck), ("reached", reached))
    }
    trial_columns = dict(zip(Trial._fields, map(np.array, zip(*trials, strict=True)), strict=True))
    return {
        **trial_columns,
        "perturbation": scales,
        "ending": endings,
        "progress": (x / LENGTH).clip(0, 1),
        "seconds": seconds,
        **counts,
    }


@kernel
def _steer(robots: np.ndarray) -> np.ndarray:
    commands = np.empty((len(robots), 3))
    for i, robot in enumerate(robots):
        commands[i] = steer_to_far_end(robot, SPEED)
    return commands


def rates(episodes: Columns) -> dict[str, Any]:
    """Shares of episodes; but `contact_per_hazard` is of the hazards that were reached."""
    ending, arrived = episodes["ending"], episodes["ending"] == Ending.ARRIVED
    touched, reached = ({name: episodes[f"{what}.{name}"].sum() for name in CLASSES} for what in ("touched", "reached"))
    return {
        "episodes": len(ending),
        "success": arrived.mean(),
        "success_interval": estimate(arrived)[1],
        "progress": episodes["progress"].mean(),
        "falls": np.mean(ending == Ending.FELL),
        "exits": np.mean(ending == Ending.LEFT),
        "timeouts": np.mean(ending == Ending.TIMED_OUT),
        "contact": {name: touched[name] / len(ending) for name in CLASSES},
        "contact_per_hazard": {name: touched[name] / reached[name] if reached[name] else None for name in CLASSES},
    }


def chosen(episodes: Columns, **values: Any) -> Columns:
    kept = np.all([episodes[name] == value for name, value in values.items()], axis=0)
    return {name: column[kept] for name, column in episodes.items()}


def summarise_level(episodes: Columns) -> dict[str, Any]:
    return rates(episodes) | {"terrains": {name: rates(chosen(episodes, terrain=name)) for name in TERRAINS}}
