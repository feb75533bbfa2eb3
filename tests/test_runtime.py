"""The navigator and the stepper, against the simulator and against bad input."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from romnav import Navigator, RomnavError, Stamped, Stepper
from romnav.core.frames import yaw_of
from romnav.deploy.imaging import Camera, range_image
from romnav.deploy.kinematics import place_soles
from romnav.evaluate.benchmark import make_benchmark
from romnav.evaluate.navigation import run_episodes
from romnav.evaluate.onboard import Piloted
from romnav.export.writer import write_bundle
from romnav.learn.weights import SHIPPED
from romnav.navigation.humanoid import Humanoid
from romnav.observe import waist
from romnav.robot import g1
from romnav.robot.engines import make_physics
from romnav.robot.physics import standing
from romnav.robot.settings import PhysicsSettings
from romnav.semantic.truth import ALONE, touched_items
from romnav.sensors.d435 import Cameras, Lens
from romnav.sensors.rays import lidar_rays
from romnav.world.corridors import LENGTH, make_corridor
from romnav.world.flights import staircase
from romnav.world.hazards import ITEM, gather_litter
from romnav.world.shapes import Label, block
from romnav.world.solids import gather_solids

ONLY, WHOLE = np.arange(1), PhysicsSettings(joints=29, timestep=0.005)


@pytest.fixture(scope="module")
def loaded(bundle):
    return Navigator.load(bundle)


@pytest.fixture
def navigator(loaded):
    return loaded.another()


def on_open_ground(time=0.0, **changes):
    """The LiDAR hangs upside down, so the floor is at +z."""
    floor = np.c_[np.random.default_rng(round(abs(time) * 10)).uniform(-6, 6, (9000, 2)), np.full(9000, 1.24)]
    depth = np.tile(1.22 / (0.64 + 0.77 * np.linspace(-0.54, 0.54, 36)[:, None]), 64)
    given = {"points": floor, "depth": depth, "odometry": (0, 0, 0.77, 1, 0, 0, 0), "goal_xyz": (5, 0, 0)}
    return given | {"time": time} | changes


def test_binning_recovers_an_image_from_its_points_in_any_order():
    rng, rays = np.random.default_rng(0), lidar_rays(16, 64, 0.45)
    ranges = rng.uniform(1, 15, (16, 64)) * (rng.random((16, 64)) > 0.3)
    points = rng.permutation((rays * ranges[..., None])[ranges > 0])
    np.testing.assert_allclose(range_image(points, rays, 0.1, 20.0), ranges, rtol=1e-6)


def test_a_camera_of_any_size_and_view_gives_the_same_ranges():
    def wall(rows, columns, view):  # the plane x + y / 3 + z / 5 = 2
        left, up = (
            np.tan(np.radians(angle) / 2) * (1 - (2 * np.arange(n) + 1) / n)
            for angle, n in zip(view, (columns, rows), strict=True)
        )
        return 2 / (1 + left / 3 + up[:, None] / 5)

    for size, view in (((720, 1280), [102, 57]), ((600, 800), [110, 70])):
        camera = Camera(
            {"rows": 16, "columns": 16, "view": [102, 57], "real_view": view, "min_range": 0.1, "max_range": 9}
        )
        np.testing.assert_allclose(camera.ranges(wall(*size, view)), 2 / (camera.rays @ (1, 1 / 3, 1 / 5)), rtol=3e-3)


def test_it_reaches_goals_on_sparse_clouds_and_stops_there(loaded, walker):
    body = partial(
        Piloted, partial(Humanoid, walker=walker, physics=PhysicsSettings(joints=12, timestep=0.01)), loaded.another
    )
    table = run_episodes(make_benchmark(2, 6), body, None, 0).episodes
    assert table["success"].sum() >= 5 and table["success"][np.abs(table["climb"]) > 2].any()
    assert table["final_distance"][table["success"]].max() < 0.6


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"points": None}, "missing points"),
        ({"points": np.zeros((0, 3))}, "missing points"),
        ({"points": np.zeros((500, 3))}, "too few points"),
        ({"points": np.full((500, 3), np.nan)}, "non-finite points"),
        ({"points": Stamped(on_open_ground()["points"], -1)}, "stale points"),
        ({"depth": None}, "missing depth"),
        ({"depth": np.full((9, 9), np.nan)}, "non-finite depth"),
        ({"depth": on_open_ground()["depth"] * 1000}, "no depth in range"),
        ({"depth": Stamped(np.ones((9, 9)), np.nan)}, "stale depth"),
        ({"odometry": (0, np.inf, 0, 1, 0, 0, 0)}, "non-finite odometry"),
        ({"odometry": (0, 0, 0.77, 0, 0, 0, 0)}, "odometry has no unit quaternion"),
        ({"odometry": (2, 0, 0.77, 1, 0, 0, 0)}, "odometry jumped"),
        ({"goal_xyz": None}, "missing goal"),
        ({"goal_xyz": (np.nan, 0, 0)}, "non-finite goal"),
        ({"goal_xyz": (0.1, 0, 0)}, "arrived"),
        ({"time": np.nan}, "non-finite time"),
        ({"time": -1}, "time ran backwards"),
        ({"time": 0, "odometry": (0.1, 0, 0.77, 1, 0, 0, 0)}, "time stands still"),
    ],
)
def test_bad_input_gives_zero_and_a_reason_until_it_mends(navigator, changes, reason):
    assert navigator.step(**on_open_ground()).velocity[0] > 0.2
    velocity, status = navigator.step(**on_open_ground(0.2) | changes)
    assert status == reason and not velocity.any()
    velocity, status = navigator.step(**on_open_ground(0.4))
    assert status == "moving" and velocity[0] > 0.2


def test_a_goal_overhead_is_not_reached_and_a_frozen_cloud_is_stale(navigator):
    assert navigator.step(**on_open_ground(goal_xyz=(0, 0, 3))).status == "moving"
    moving = [
        on_open_ground() | {"time": step / 5, "odometry": (step / 9, 0, 0.77, 1, 0, 0, 0)} for step in range(1, 5)
    ]
    assert [navigator.step(**given).status for given in moving] == 2 * ["moving"] + 2 * ["stale points"]


def test_the_command_does_not_depend_on_the_odometrys_origin_or_the_points_order(navigator):
    given, turn = on_open_ground(goal_xyz=(5, 1, 0)), Rotation.from_euler("z", 2)
    pose = [*(shift := np.array([4e5, -3e6, 40])) + (0, 0, 0.77), *turn.as_quat(scalar_first=True)]
    moved = given | {"odometry": pose, "goal_xyz": shift + turn.apply((5, 1, 0)), "points": given["points"][::-1]}
    np.testing.assert_allclose(navigator.another().step(**moved).velocity, navigator.step(**given).velocity, atol=0.02)


def test_a_wrong_shape_is_an_error(navigator):
    with pytest.raises(RomnavError, match=r"points must have the shape \['any', 3\], not \[5, 4\]"):
        navigator.step(**on_open_ground(points=np.ones((5, 4))))


def test_the_runtime_imports_only_what_its_readme_installs(bundle):
    program = f"import romnav, sys; romnav.Navigator.load({str(bundle)!r}); romnav.Stepper.load({str(bundle)!r})\n"
    loaded = subprocess.check_output([sys.executable, "-c", program + "print(*sys.modules)"], text=True).split()
    assert "onnxruntime" in loaded and not {"torch", "ray", "mujoco", "pydantic", "pyarrow", "mlflow"} & set(loaded)


FLIGHT = np.concatenate(
    [
        block(Label.GROUND, (-4, -3, -0.2), (0, 3, 0)),
        staircase(6, 0.16, 0.3, 3),
        block(Label.GROUND, (1.8, -3, 0), (6, 3, 0.96)),
    ]
)


class Robot:
    """The 29-joint G1, with the SDK's readings, and a D435 of another size than training's."""

    def __init__(self, shapes=FLIGHT, items=(), start=-1.5):
        rng, self.solids, self.litter = (
            np.random.default_rng(0),
            gather_solids([shapes]),
            gather_litter([np.array(list(items), ITEM)]),
        )
        self.physics, self.time, self.velocity = make_physics([shapes], 1, WHOLE), 0.0, np.zeros(3)
        self.physics.place(ONLY, 0 * ONLY, standing(np.array([[start, 0, 0]]), np.zeros(1)))
        self.state = self.physics.robots[0]
        lens = Lens((120, 192), (84, 140), waist.DEPTH_VIEW, waist.OFFSET, waist.MOUNT, waist.FARTHEST)
        self.cameras = Cameras(self.solids, self.litter, 1, rng, lens)

    def run(self, stepper, command, seconds, seeing=True):
        for _ in range(round(seconds / 0.02)):
            state = self.state
            if seeing and round(self.time / 0.02) % 4 == 0:
                frames = self.cameras.capture(ONLY, 0 * ONLY, self.physics.robots)
                stepper.see(frames.colours[0], frames.ranges[0] * self.cameras.rays[..., 0], self.time)
            force = (state["velocity_w"] - self.velocity) / 0.02 + (0, 0, 9.81)
            felt = Rotation.from_quat(state["quat"], scalar_first=True).inv().apply(force)
            readings = state["joint_angle"], state["joint_speed"], state["quat"], state["spin_b"], felt
            targets, status = stepper.step(*readings, command, self.time)
            self.velocity, self.time = state["velocity_w"].copy(), self.time + 0.02
            self.physics.step(targets[None])
            assert not g1.has_fallen(self.physics.robots[0])
        return status


def test_the_stepper_climbs_stairs_and_stands_when_its_camera_dies(bundle):
    robot, stepper = Robot(), Stepper.load(bundle)
    assert robot.run(stepper, (0.5, 0, 0), 8.5) == "walking"
    assert robot.state["sole_position_w"][:, 2].min() > 6 * 0.16 - 0.02
    assert robot.run(stepper, (0.5, 0, 0), 2.5, seeing=False) == "stale camera"
    assert np.linalg.norm(robot.state["velocity_w"]) < 0.1
    held = stepper.step(None, g1.REST, (1, 0, 0, 0), (0, 0, 0), (0, 0, 9.8), (0, 0, 0), robot.time)
    assert held.status == "missing joint angles" and np.abs(held.angles - robot.state["joint_angle"]).max() < 0.4


@pytest.mark.slow
def test_the_stepper_avoids_hazards_that_only_colour_shows(bundle, tmp_path):
    def corridors_with_a_touch(stepper):
        touched = set()
        for seed in range(6):
            robot = Robot(*make_corridor("uneven", 2, np.random.default_rng(seed)), start=0.0)
            stepper.reset()
            while robot.state["position_w"][0] < LENGTH and seed not in touched:
                assert robot.time < 40
                robot.run(stepper, (0.6, 0, -yaw_of(robot.state["quat"]) - 0.5 * robot.state["position_w"][1]), 0.02)
                if touched_items(robot.physics.robots, 0 * ONLY, robot.solids, robot.litter, ALONE)[0] >= 0:
                    touched.add(seed)
        return len(touched)

    write_bundle(tmp_path, *(SHIPPED / f"{name}.safetensors" for name in ("rom_nav", "walker", "student")))
    assert corridors_with_a_touch(Stepper.load(tmp_path)) <= 1 and corridors_with_a_touch(Stepper.load(bundle)) >= 3


def test_the_soles_are_where_mujoco_has_them(bundle):
    robot, stepper = Robot(), Stepper.load(bundle)
    robot.run(stepper, (0.5, 0.1, 0.5), 1.1)
    own, true = robot.physics.robots.copy(), robot.state
    place_soles(own[0], stepper.links)
    np.testing.assert_allclose(own["sole_position_w"][0], true["sole_position_w"] - true["position_w"], atol=0.01)
    np.testing.assert_allclose(own["sole_velocity_w"][0], true["sole_velocity_w"] - true["velocity_w"], atol=0.1)
