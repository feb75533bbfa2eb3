"""The waypoint benchmark: a planner names waypoints along a route with hazards, and a student walks them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from romnav.core.progress import progress
from romnav.core.seeds import generator
from romnav.core.tables import Columns
from romnav.evaluate.errands import Errand, with_hazards
from romnav.evaluate.outcomes import Outcomes, joined_outcomes
from romnav.evaluate.party import Party
from romnav.pose.localiser import ONBOARD, Localiser, head_cameras
from romnav.pose.sources import Sources
from romnav.robot import g1
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.policy import Stepper
from romnav.sensors.head import HeadCameras
from romnav.waypoints import navila
from romnav.waypoints.calibration import calibrated_commands
from romnav.waypoints.conduct import Conduct, Planner
from romnav.waypoints.execution import AntiDeviation, OpenLoop
from romnav.waypoints.scripted import Follower, Replay
from romnav.world.routes import distance_to_end, lengths_along

TIME_LIMIT = 90.0  # s
MOST_ROBOTS, MOST_TALKERS = 320, 16  # at a time; and with a server, for which each keeps its images


class Ending(IntEnum):
    TIMED_OUT = 0
    STOPPED = 1
    FELL = 2


class Setup(NamedTuple):
    replay: bool = False  # the scripted plan is fixed at the start
    open_loop: bool = False
    perturbation: float = 1.0
    hazards: int = 5
    sources: Sources | None = ONBOARD  # None gives the true pose
    server: navila.Server | None = None  # in place of the scripted planner
    time_limit: float = TIME_LIMIT


def run_errands(
    errands: Sequence[Errand], policy: Stepper, setup: Setup, physics: PhysicsSettings, seed: int
) -> Outcomes:
    """Every policy and setup meets the same hazards, bodies, pushes and looks."""
    calibrated = calibrated_commands(policy, physics, generator(seed, "calibration")) if setup.open_loop else None
    scenes, parts = [with_hazards(errand, setup.hazards, seed) for errand in errands], []
    size = MOST_TALKERS if setup.server else MOST_ROBOTS
    for first in range(0, len(errands), size):
        batch = slice(first, first + size)
        rngs = generator(seed, "shoves", first), generator(seed, "eyes", first)
        starts = np.array([(*errand.episode.start_position, errand.episode.start()[2]) for errand in errands[batch]])
        party = Party(policy, scenes[batch], starts, setup.perturbation, physics, rngs)
        parts.append(_run_batch(errands[batch], party, setup, calibrated, generator(seed, "head", first)))
    return joined_outcomes(parts)._replace(shapes=[scene.shapes for scene in scenes])


def _planner(errand: Errand, setup: Setup) -> Planner:
    episode = errand.episode
    if setup.server:
        return navila.Navila(setup.server, episode.instruction.instruction_text)
    return Replay(episode.route(), episode.start()) if setup.replay else Follower(episode.route())


def _run_batch(
    errands: Sequence[Errand], party: Party, setup: Setup, calibrated: np.ndarray | None, rng: np.random.Generator
) -> Outcomes:
    legs, count, planners = party.legs, len(errands), [_planner(errand, setup) for errand in errands]
    estimates = poses = np.array([errand.episode.start() for errand in errands])
    executor = AntiDeviation(poses) if calibrated is None else OpenLoop(count, calibrated)
    conduct, active, endings = Conduct(planners, executor, poses, setup.replay), np.arange(count), np.zeros(count, int)
    localiser = Localiser(legs, setup.sources, rng) if setup.sources and calibrated is None else None
    cameras = head_cameras(legs, navila.COLUMNS, rng) if setup.server else None
    for tick in progress(range(round(setup.time_limit / g1.CONTROL_PERIOD)), "waypoints"):
        if cameras:
            _show(cameras, party, planners, active[conduct.due[active] | (tick % navila.IMAGE_TICKS == 0)])
        party.walk(conduct.commands(active, poses, estimates), active)
        estimates = poses = party.poses()
        if localiser:
            localiser.update(active)
            estimates = localiser.estimates()[:, (0, 1, 3)]
        endings[active] = np.select([party.fallen, conduct.at_rest], [Ending.FELL, Ending.STOPPED])[active]
        if not len(active := np.flatnonzero(endings == Ending.TIMED_OUT)):
            break

    trails, unknown = party.trails(), np.full(count, np.nan)
    episodes = {
        "ending": endings,
        "seconds": party.ticks * g1.CONTROL_PERIOD,
        "intruded": party.intruded,
        "collided": party.collided,
        "waypoints": conduct.finished,
        "missed_by": conduct.missed_by,
        "pose_error": np.linalg.norm((estimates - poses)[:, :2], axis=1) if localiser else unknown,
        "tracked": localiser.tracked() if localiser else unknown,
    }
    return Outcomes(episodes | _distances(errands, trails), trails)


def _show(cameras: HeadCameras, party: Party, planners: Sequence[Planner], which: np.ndarray) -> None:
    for robot in which:
        model = planners[robot]
        assert isinstance(model, navila.Navila)
        (colour,), _ = cameras.left_eye(robot[None], party.legs.scene, party.legs.robots)
        model.see(colour)


def _distances(errands: Sequence[Errand], trails: Sequence[np.ndarray]) -> Columns:
    episodes = [errand.episode for errand in errands]
    routes, ends = [episode.route() for episode in episodes], [trail["feet"][-1] for trail in trails]
    return {
        "geodesic": np.array([episode.info.geodesic_distance for episode in episodes]),
        "route": np.array([lengths_along(route)[-1] for route in routes]),
        "goal_xyz": np.array([route[-1] for route in routes]),
        "radius": np.array([episode.goals[0].radius for episode in episodes]),
        "path": np.array([lengths_along(trail["feet"])[-1] for trail in trails]),
        "final_distance": np.array(list(map(distance_to_end, routes, ends))),
    }
