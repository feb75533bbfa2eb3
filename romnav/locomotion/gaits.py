"""The gait library: states of the walker on and near flights, for spawning in mid-stride.

Each is stored in a frame at the ground under its pelvis, with x along the flight in the direction of travel,
together with the profile of that ground. A spawn takes the state whose profile fits the new place best.
"""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.frames import yaw_quats
from romnav.core.seeds import generator
from romnav.core.tables import Columns, columns_of, read_table, records_of, write_table
from romnav.locomotion.courses import ramp_course, stair_course
from romnav.locomotion.crossing import cross
from romnav.locomotion.legs import Legs
from romnav.locomotion.settings import GaitSettings
from romnav.locomotion.walker import Walker
from romnav.observe.gait import GAIT
from romnav.robot import g1
from romnav.world.flights import RISES, RUNS, SLOPES
from romnav.world.solids import Solids, gather_solids, heights_below

PROFILE = np.linspace(-0.35, 0.45, 33)  # m ahead of the pelvis: all that the feet can touch
FIT = 0.025  # m, the largest difference between two profiles that counts as a match
EVERY = 3  # control periods between stored states; it does not divide the gait's period, so all phases occur
_MOTION = ("position_w", "quat", "velocity_w", "spin_b", "joint_angle", "joint_speed")


def record_gaits(walker: Walker, settings: GaitSettings) -> tuple[Columns, np.ndarray]:
    """The library, from the crossings that succeeded; and which those were."""
    rng = generator(settings.seed, "gaits")
    courses = [
        stair_course(5, rng.uniform(*RISES), rng.uniform(*RUNS), 3.0)
        if index % 4
        else ramp_course(1.5, rng.uniform(*SLOPES), 3.0)
        for index in range(settings.flights)
    ]
    scenes, directions = np.repeat(np.arange(len(courses)), 2), np.tile([1, -1], len(courses))
    ticks: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    speeds = rng.uniform(0.5, 1.0, len(scenes))

    def watch(legs: Legs, active: np.ndarray) -> None:
        ticks.append((active, legs.robots[active], legs.gaits[active]))

    crossed = cross(walker, courses, scenes, directions, speeds, settings.physics, rng, watch)
    robot, states, gaits = map(np.concatenate, zip(*ticks[::EVERY], strict=True))
    robot, states, gaits = (part[crossed[robot]] for part in (robot, states, gaits))
    solids, yaw = gather_solids([course.shapes for course in courses]), np.pi * (directions[robot] < 0)
    ground = np.reshape(
        [
            _ground(solids, scenes[i], state["position_w"], turn)[1]
            for i, state, turn in zip(robot, states, yaw, strict=True)
        ],
        (-1, len(PROFILE)),
    )
    under_pelvis = ground[:, np.abs(PROFILE).argmin()]
    states["position_w"] = np.outer(states["position_w"][:, 2] - under_pelvis, (0, 0, 1))
    states = _turned(states, -yaw) if len(states) else states
    library = {name: states[name] for name in _MOTION} | columns_of(gaits)
    return library | {"profile": (ground - under_pelvis[:, None]).astype(np.float32)}, crossed


def write_gaits(path: Path, library: Columns) -> None:
    write_table(path, "a gait library", library)


class GaitLibrary:
    def __init__(self, path: Path) -> None:
        columns, _ = read_table(path, "a gait library")
        self._profiles, self._gaits = columns["profile"], records_of(columns, GAIT)
        self._states = np.zeros(len(self._gaits), g1.STATE)
        for name in _MOTION:
            self._states[name] = columns[name]

    def fit(
        self, solids: Solids, scene: int, feet: np.ndarray, yaw: float, rng: np.random.Generator
    ) -> tuple[np.void, np.void] | None:
        """A state and gait for walking along `yaw` over the floor point `feet`; None if no stored ground matches."""
        ground = _ground(solids, scene, np.add(feet, (0, 0, g1.PELVIS_HEIGHT)), yaw)
        height = ground[1, np.abs(PROFILE).argmin()]
        if np.ptp(ground, axis=0).max() > FIT:
            return None
        matches = np.flatnonzero(np.abs(self._profiles - np.float32(ground[1] - height)).max(axis=1) < FIT)
        if not len(matches):
            return None
        match = rng.choice(matches)
        state = _turned(self._states[[match]], np.array([yaw]))[0]
        state["position_w"] += feet[0], feet[1], height + FIT / 2
        return state, self._gaits[match]


def _ground(solids: Solids, scene: int, pelvis: np.ndarray, yaw: float) -> np.ndarray:
    """Heights [3, PROFILE] along three lines: right of the pelvis, under it, and left of it."""
    offsets = (PROFILE + 0.2j * np.arange(-1, 2)[:, None]).ravel() * np.exp(1j * yaw)
    points = pelvis + np.stack([offsets.real, offsets.imag, np.zeros(len(offsets))], axis=1)
    return heights_below(solids, points, scene).reshape(3, -1)


def _turned(states: np.ndarray, yaw: np.ndarray) -> np.ndarray:
    turned, turn = states.copy(), Rotation.from_quat(yaw_quats(yaw), scalar_first=True)
    turned["quat"] = (turn * Rotation.from_quat(states["quat"], scalar_first=True)).as_quat(scalar_first=True)
    turned["velocity_w"] = turn.apply(states["velocity_w"])
    return turned
