"""Hot paths against their peers, on one core. The two take turns, and each is given its median time."""

import itertools
import timeit
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any, get_args

import numpy as np
import torch
from mujoco.rollout import Rollout
from numpy.lib.recfunctions import require_fields
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.transform import Rotation

from romnav.core.extras import extra
from romnav.core.jit import set_threads
from romnav.core.seeds import generator
from romnav.evaluate.benchmark import RECIPES, make_benchmark
from romnav.evaluate.camera_speed import mujoco_seconds
from romnav.evaluate.peers import Embree, link_matrix, poisson_matrix
from romnav.evaluate.rooms import make_rooms
from romnav.learn.weights import SHIPPED
from romnav.locomotion.env import walker_env
from romnav.locomotion.legs import Legs
from romnav.locomotion.training_settings import WalkerRewards, WalkerTraining
from romnav.locomotion.walker import load_walker
from romnav.navigation.body import EPISODE
from romnav.navigation.humanoid import TICKS, Humanoid
from romnav.navigation.policy import load_policy
from romnav.navigation.task import Navigation
from romnav.observe.images import EYE_HEIGHT
from romnav.robot.mujoco_physics import MujocoPhysics
from romnav.robot.physics import Physics, standing
from romnav.robot.settings import Engine, PhysicsSettings
from romnav.safety.poisson import TOLERANCE, solve_poisson
from romnav.safety.shield import SafetyFilter
from romnav.safety.voxels import SIDE
from romnav.sensors.d435 import Cameras
from romnav.sensors.lidar import Lidar
from romnav.sensors.rays import points_of
from romnav.sensors.rig import LIDAR_POINTS
from romnav.world.atlas import Atlas
from romnav.world.corridors import LENGTH, make_corridor
from romnav.world.hazards import gather_litter
from romnav.world.scene import Scene
from romnav.world.shapes import placed
from romnav.world.tiles.generate import make_tile
from romnav.world.wavefront import geodesics

Result = dict[str, Any]
ROUNDS = 7
ROBOTS = 256
TRAINING_PHYSICS = PhysicsSettings(joints=12, timestep=0.01)


def run_benchmarks() -> dict[str, Result]:
    set_threads(1)
    torch.set_num_threads(1)
    tiles = [make_tile(kind, 0, "speed", index) for kind in RECIPES for index in range(3)]
    with torch.no_grad():
        return {
            "lidar": _lidar(tiles),
            "geodesic": _geodesic(tiles),
            **_safety_filter(),
            "camera": _camera(),
            "g1_step": _g1_step(),
            "g1_navigation_step": _g1_navigation_step(),
            **({"g1_engines": _g1_engines()} if find_spec("isaaclab") else {}),
        }


def _race(
    ours: Callable[[], Any],
    peer: Callable[[], Any],
    work: float,
    unit: str,
    peer_name: str,
    prepare: Callable[[], Any] = lambda: None,
) -> Result:
    """`prepare` runs, untimed, before every turn."""
    times = [[timeit.timeit(runner, prepare, number=1) for runner in (ours, peer)] for _ in range(1 + ROUNDS)]
    our_rate, peer_rate = work / np.median(times[1:], axis=0)  # the first round compiles
    return _result(our_rate, peer_rate, unit, peer_name)


def _result(our_rate: float, peer_rate: float, unit: str, peer_name: str) -> Result:
    return {"ours": our_rate, "peer": peer_rate, "peer_name": peer_name, "unit": unit, "ratio": our_rate / peer_rate}


def _lidar(tiles: list[Scene], poses: int = 32) -> Result:
    """32 × 180 scans from a tilted sensor, in tiles turned off the axes. Embree's rays are made beforehand."""
    rng, lidar, our_work, their_work = generator(0, "lidar speed"), Lidar(32, 180), [], []
    for tile in tiles:
        scene = Scene(placed(tile.shapes, (0, 0, 0), yaw := rng.uniform(0.2, 1.3)))
        positions = Rotation.from_euler("z", yaw).apply(
            rng.choice(tile.nodes["position"], poses) + np.array([0, 0, 1.2])
        )
        turns = Rotation.from_euler(
            "ZYX", rng.uniform((-np.pi, -0.15, np.pi - 0.15), (np.pi, 0.15, np.pi + 0.15), (poses, 3))
        )
        our_work.append((scene, positions, turns.as_quat(scalar_first=True)))
        rays = np.float32(lidar.directions.reshape(-1, 3) @ turns.as_matrix().mT).reshape(-1, 3)
        their_work.append((Embree(scene.shapes), np.float32(positions).repeat(len(rays) // poses, axis=0), rays))

    def ours() -> None:
        for work in our_work:
            lidar.scan(*work)

    def theirs() -> None:
        for embree, origins, rays in their_work:
            embree.ranges(origins, rays)

    return _race(ours, theirs, len(tiles) * len(rays) / 1e6, "M rays/s", "Embree (embreex)")


def _geodesic(tiles: list[Scene]) -> Result:
    matrices = [link_matrix(tile.nodes) for tile in tiles]
    return _race(
        lambda: [geodesics(tile.nodes, np.array(0)) for tile in tiles],
        lambda: [dijkstra(matrix, indices=0) for matrix in matrices],
        sum(len(tile.nodes) for tile in tiles) / 1e6,
        "M nodes/s",
        "SciPy's Dijkstra",
    )


def _safety_filter() -> dict[str, Result]:
    """Cold solves of 128 × 128 cells, and whole updates on a walk through the room of unfamiliar shapes.

    PyAMG's time is its setup and solve, by its quickest method here; its matrix is made beforehand.
    """
    rng, pyamg, (scene,) = generator(0, "safety speed"), extra("pyamg", "bench"), make_rooms(1, 1)["unseen"].scenes
    lidar, upside_down, frames = Lidar(60, 400), Rotation.from_euler("x", np.pi), []
    for feet in scene.nodes["position"][scene.standing_room].mean(axis=0) + np.outer(np.arange(5), (0.2, 0, 0)):
        eye = feet + (0, 0, EYE_HEIGHT)
        ranges = lidar.scan(scene, [eye], [upside_down.as_quat(scalar_first=True)])[0] + rng.normal(0, 0.02, (60, 400))
        cloud = points_of(np.where(ranges < np.inf, ranges, 0), lidar.directions, eye, upside_down.as_matrix())
        frames.append((rng.permutation(cloud)[:LIDAR_POINTS], feet, eye))
    shield, turns = SafetyFilter(), itertools.cycle(frames + frames[-2:0:-1])
    middles, cells = rng.uniform(0, SIDE, (14, 1, 1, 2)), np.moveaxis(np.indices((SIDE, SIDE)), 0, -1)
    cluttered = (np.linalg.norm(cells - middles, axis=-1) > rng.uniform(6, 12, (14, 1, 1))).all(axis=0)

    def against_pyamg(ours: Callable[[], Any], free: np.ndarray, unit: str) -> Result:
        matrix, forcing = poisson_matrix(free), np.ones(free.sum())
        return _race(ours, lambda: pyamg.ruge_stuben_solver(matrix).solve(forcing, tol=TOLERANCE), 1, unit, "PyAMG")

    return {
        **{
            f"poisson_{name}": against_pyamg(partial(solve_poisson, free, TOLERANCE), free, "solves/s")
            for name, free in (("open", np.ones_like(cluttered)), ("cluttered", cluttered))
        },
        "safety_update": against_pyamg(lambda: shield.update(*next(turns)), cluttered, "updates/s, and solves/s"),
    }


def _against_mujoco(step: Callable[[], Any], physics: Physics, periods: int) -> Result:
    """`step` lasts `periods` control periods. Bare MuJoCo steps the same models as often, from the same states."""
    assert isinstance(physics, MujocoPhysics)
    rollout = Rollout(nthread=0)
    batches: list[dict[str, Any]] = []

    def snapshot() -> None:
        batches[:] = [arguments for _, arguments in physics.batches(np.arange(ROBOTS))]

    def bare() -> None:
        for arguments in batches * periods:
            rollout.rollout(**arguments, skip_checks=True)

    for _ in range(100 // periods):  # get into stride
        step()
    work = ROBOTS * periods * physics.substeps / 1e3
    return _race(step, bare, work, "k physics steps/s", "bare MuJoCo", snapshot)


def _camera() -> Result:
    """Colour and depth from the waist, along a corridor of stakes. Ours also draws textures, glare and noise."""
    rng, frames = generator(0, "camera speed"), 64
    (shapes, items), everyone = make_corridor("stakes", 3, rng), np.arange(frames)
    legs = Legs([shapes], frames, TRAINING_PHYSICS, rng, 12)
    legs.place(everyone, legs.scene, standing(np.outer(np.linspace(0, LENGTH, frames), (1, 0, 0)), np.zeros(frames)))
    cameras = Cameras(legs.solids, gather_litter([items]), frames, rng)
    ours = timeit.repeat(lambda: cameras.capture(everyone, legs.scene, legs.robots), number=1, repeat=ROUNDS)
    theirs = mujoco_seconds(shapes, legs.robots, ROUNDS)
    return _result(frames / float(np.median(ours)), frames / theirs, "frames/s", "MuJoCo's renderer on OSMesa")


def _g1_step(periods: int = 10) -> Result:
    """The walker's training environment, with observations, rewards and resets; and the walker, to drive it."""
    settings = WalkerTraining.model_construct(
        driven=TRAINING_PHYSICS.joints,
        courses_per_level=4,
        push_speed=0.3,
        fall_penalty=0.0,
        physics=TRAINING_PHYSICS,
        rewards=WalkerRewards(**dict.fromkeys(WalkerRewards.model_fields, 1.0)),
    )
    env, walker = walker_env(settings, ROBOTS, generator(0, "walker")), load_walker(SHIPPED / "walker.safetensors")

    def step() -> None:
        for _ in range(periods):
            env.step(torch.from_numpy(walker(env.get_observations()["walker"].numpy())))

    return _against_mujoco(step, env.legs.physics, periods)


def _g1_navigation_step() -> Result:
    """One navigation step on benchmark tiles: both sensors, their encoders, and ten steps of the walker."""
    benchmark, rng, everyone = make_benchmark(1, ROBOTS), generator(0, "navigation speed"), np.arange(ROBOTS)
    atlas, encoders = Atlas(benchmark.scenes), load_policy(SHIPPED / "rom_nav.safetensors").eval().encoders
    body = Humanoid(atlas, ROBOTS, rng, load_walker(SHIPPED / "walker.safetensors"), TRAINING_PHYSICS)
    task = Navigation(atlas, body, encoders, rng)
    task.begin(everyone, require_fields(benchmark.trials, EPISODE))

    def step() -> None:
        task.observe(everyone)
        task.advance(task.expert_actions(), everyone)

    return _against_mujoco(step, body.legs.physics, TICKS)


def _g1_engines(periods: int = 10) -> Result:
    """The 29-joint G1 walks from the benchmark's starts, in both back ends."""
    benchmark, walker, runners = make_benchmark(1, ROBOTS), load_walker(SHIPPED / "walker.safetensors"), []
    atlas, everyone, commands = Atlas(benchmark.scenes), np.arange(ROBOTS), np.tile([0.5, 0, 0.3], (ROBOTS, 1))

    def walk(legs: Legs) -> None:
        for _ in range(periods):
            legs.walk(walker, commands)

    for engine in get_args(Engine):
        physics = PhysicsSettings(engine=engine, joints=29, timestep=0.005)
        body = Humanoid(atlas, ROBOTS, generator(0, "engine speed"), walker, physics)
        body.place(everyone, require_fields(benchmark.trials, EPISODE))
        runners.append(partial(walk, body.legs))
    work = ROBOTS * periods * body.legs.physics.substeps / 1e3
    return _race(runners[0], runners[1], work, "k physics steps/s", "Isaac Lab")
