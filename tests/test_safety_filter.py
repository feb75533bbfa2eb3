"""`romnav.SafetyFilter`, through its public methods alone."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import romnav
from romnav.robot.g1 import COMMAND_HIGH, COMMAND_LOW
from romnav.safety.impasse import Impasse
from romnav.safety.shield import PLAIN_WALKER, STEPS_OVER
from romnav.world.flights import railing, ramp, staircase
from romnav.world.shapes import Label, block, placed, rod
from romnav.world.solids import gather_solids, heights_below

FEET, EYE, PERIOD = np.zeros(3), np.array([0, 0, 1.2]), 0.2
BODY = 0.26  # m: half the G1's width
LIDAR = romnav.Lidar(40, 240)


def sheet(low, high, spacing=0.04):
    """Points all over a box, a plane or a line, hidden or not."""
    axes = [np.linspace(a, b, round((b - a) / spacing) + 1) for a, b in zip(low, high, strict=True)]
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)


FLOOR, WALL = sheet((-4, -4, 0), (4, 4, 0)), sheet((1.5, -4, 0), (1.5, 4, 2))


def box(low, high):
    return block(Label.OBSTACLE, low, high)


GROUND = box((-9, -9, -0.2), (9, 9, 0))


def scan(shapes, feet, rng):
    """A noisy frame from the upside-down LiDAR, which is blind within a metre of the feet."""
    turn = Rotation.from_euler("ZYX", rng.uniform((-3, -0.05, np.pi - 0.05), (3, 0.05, np.pi + 0.05)))
    ranges = LIDAR.scan(romnav.Scene(np.concatenate(shapes)), [feet + EYE], [turn.as_quat(scalar_first=True)])[0]
    hit = np.isfinite(ranges)
    return feet + EYE + turn.apply(LIDAR.directions[hit]) * (ranges[hit] + rng.normal(0, 0.02, hit.sum()))[:, None]


def seeing(*clouds, feet=FEET):
    shield = romnav.SafetyFilter()
    shield.update(np.concatenate(clouds), feet)
    return shield


def push(shield, velocity, start=(0, 0), lag=0.0, seconds=8):
    """The places that a body reaches while it asks for one velocity, with no new cloud."""
    places, moving = [np.array(start, float)], np.array(velocity, float) * (lag > 0)
    for _ in range(round(seconds / PERIOD)):
        safe = shield.filter(places[-1], velocity)
        for _ in range(10):
            moving += (safe - moving) * PERIOD / (PERIOD + 10 * lag)
            places.append(places[-1] + moving * PERIOD / 10)
    return np.array(places)


def walk(shapes, seconds=10, yaw=0.0):
    """Where the feet end up, asking for 0.8 m/s along `yaw` and scanning on the way. They stand 0.1 m off at times."""
    shapes = [placed(np.concatenate(shapes), FEET, yaw)]
    rng, solids, shield, feet = np.random.default_rng(0), gather_solids(shapes), romnav.SafetyFilter(), FEET.copy()
    for _ in range(round(seconds / PERIOD)):
        shield.update(scan(shapes, feet, rng), feet + (0, 0, rng.uniform(-0.1, 0.1)), feet + EYE)
        feet[:2] += PERIOD * shield.filter(feet[:2], 0.8 * np.array([np.cos(yaw), np.sin(yaw)]))
        feet[2] = heights_below(solids, feet[None] + (0, 0, 0.5), 0)[0]
    return Rotation.from_euler("z", -yaw).apply(feet)


def flight(steps, height, length, start=1.5):
    """A flight up to a landing; or, with a negative height, down from one."""
    if height > 0:
        return [GROUND, placed(steps, (start, 0, 0)), box((start + length, -9, 0), (12, 9, height))]
    lower = placed(steps, (start + length, 0, height), np.pi)
    return [box((-9, -9, height), (start, 9, 0)), lower, placed(GROUND, (5, 0, height))]


def test_open_ground_leaves_a_command_alone():
    for velocity in [(1, 0), (-0.7, 0.7), (0, 0)]:
        assert seeing(FLOOR).filter((0.3, -0.2), velocity) == pytest.approx(velocity)


@pytest.mark.parametrize("lag", [0, 0.5])
@pytest.mark.parametrize(
    "obstacle",
    [
        WALL,
        sheet((1.5, 0, 0.7), (1.5, 0, 2), 0.1),  # a hanging tube, sparsely seen
        sheet((1.5, -4, 1.25), (1.5, 4, 1.25)),  # a bar at head height
        sheet((1.5, -4, 0.45), (1.5, 4, 0.45)),  # a low rail
        sheet((1.5, -4, 0.75), (2.5, 4, 0.75)),  # a table top
        sheet((1.5, -4, 0), (2.5, 4, 0.32)),  # a platform too high to step on
    ],
    ids=["wall", "tube", "bar", "rail", "table", "platform"],
)
@pytest.mark.parametrize("floor", [FLOOR, FLOOR[:0]], ids=["floor", "no floor"])
def test_a_late_body_comes_close_to_an_obstacle_and_stays_clear(obstacle, floor, lag):
    places = push(seeing(floor, obstacle), (1, 0), lag=lag)
    assert BODY < KDTree(obstacle[:, :2]).query(places)[0].min() < 0.5


def test_it_slides_along_a_wall_and_passes_through_a_door():
    sliding = seeing(FLOOR, WALL).filter((1.1, 0), (0.6, 0.6))
    assert sliding[0] < 0.1 and sliding[1] == pytest.approx(0.6, abs=0.03)
    assert push(seeing(FLOOR, WALL[np.abs(WALL[:, 1]) > 0.45]), (1, 0), start=(0, 0.1), seconds=5)[-1, 0] > 2


@pytest.mark.parametrize("spacing", [0.04, 0.2])
def test_ceilings_and_other_storeys_are_no_obstacles(spacing):
    floor = sheet((-4, -4, 0), (4, 4, 0), spacing)
    others = [part + (0, 0, z) for part in (FLOOR, WALL) for z in (-2.8, 1.6, 2.8)]
    assert push(seeing(floor, *others), (0.5, 0), seconds=4)[-1] == pytest.approx((2, 0), abs=0.02)


@pytest.mark.parametrize("yaw", [0, 0.7])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(("rise", "run", "solid"), [(0.12, 0.35, True), (0.18, 0.27, True), (0.18, 0.27, False)])
def test_stairs_between_railings_are_ground(rise, run, solid, way, yaw):
    rails = [railing((0, y, 0), (10 * run, y, 10 * rise)) for y in (-0.6, 0.6)]
    steps = np.concatenate([staircase(10, rise, run, 1.2, solid), *rails])
    x, _, z = walk(flight(steps, way * 10 * rise, 10 * run), 12, yaw)
    assert x > 6 and z == pytest.approx(way * 10 * rise, abs=0.01)


@pytest.mark.parametrize("way", [1, -1])
def test_ramps_are_ground(way):
    x, _, z = walk(flight(ramp(4, 1.1, 1.5), way * 1.1, 4))
    assert x > 7 and z == pytest.approx(way * 1.1, abs=0.01)


@pytest.mark.parametrize("way", [1, -1])
def test_a_robot_that_starts_in_mid_flight_walks_on(way):
    shapes = flight(staircase(16, 0.17, 0.3, 1.5), way * 16 * 0.17, 4.8, start=-2.3)
    height = heights_below(gather_solids([np.concatenate(shapes)]), np.array([[0, 0, 9.0]]), 0)[0]
    assert walk([placed(part, (0, 0, -height)) for part in shapes], seconds=5)[0] > 3


@pytest.mark.parametrize("yaw", [0, 0.7])
@pytest.mark.parametrize("depth", [0.6, 1.0, 3.0, 10.0])
def test_it_stops_short_of_a_drop(depth, yaw):
    x, _, z = walk([box((-9, -19, -depth), (2.5, 19, 0)), box((-9, -19, -depth - 1), (19, 19, -depth))], yaw=yaw)
    assert 1.8 < x < 2.3 and z == pytest.approx(0, abs=0.01)


def test_the_open_side_of_a_flight_is_a_drop_from_above_and_a_wall_from_below():
    treads = [sheet((0.3 * step, -1, 0.16 * step), (0.3 * step + 0.28, 1, 0.16 * step)) for step in range(-1, 10)]
    on_stairs, beside = (1.35, 0, 0.64), (1.35, 2.2, 0)
    assert push(seeing(FLOOR, *treads[2:], feet=on_stairs), (0, 1), on_stairs[:2])[:, 1].max() < 1 - 0.2
    assert push(seeing(FLOOR, *treads[2:], feet=beside), (0, -1), beside[:2], seconds=3)[:, 1].min() > 1 + BODY


def test_ground_that_is_merely_unseen_is_no_drop():
    for seen in (FLOOR[:, 0] < 0.8, np.abs(FLOOR[:, 0] - 1.2) > 0.6, np.hypot(*FLOOR[:, :2].T) > 1.5):
        assert push(seeing(FLOOR[seen]), (0.5, 0), seconds=4)[-1] == pytest.approx((2, 0), abs=0.02)


def test_a_tube_seen_once_is_remembered_in_the_blind_zone():
    rng, shield = np.random.default_rng(0), romnav.SafetyFilter()
    shield.update(np.vstack([FLOOR, sheet((1.5, 0, 0.3), (1.5, 0, 0.5), 0.1)]), FEET, EYE)
    close = np.array([1.1, 0, 0])
    for _ in range(50):
        shield.update(scan([GROUND], close, rng), close, close + EYE)
    assert shield.filter(close[:2], (1, 0))[0] < 0.15


def test_a_tube_that_sparse_frames_often_miss_stays_on_the_map():
    rng, shield, shapes = (
        np.random.default_rng(0),
        romnav.SafetyFilter(),
        [GROUND, rod(1, (2, 0, 0.6), (2, 0, 3), 0.015)],
    )
    barriers = []
    for _ in range(40):
        shield.update(rng.permutation(scan([*shapes, box((5, -9, 0), (6, 9, 3))], FEET, rng))[:3000], FEET, EYE)
        barriers.append(shield.barrier((2, 0)))
    assert max(barriers[8:]) < 0


@pytest.mark.parametrize("origin", [EYE, None])
@pytest.mark.parametrize("walls", [[], [box((4, -9, 0), (5, 9, 3))]], ids=["outdoors", "indoors"])
def test_space_clears_when_a_person_leaves_it_but_only_with_an_origin(walls, origin):
    rng, shield, far = np.random.default_rng(0), romnav.SafetyFilter(), np.array([-1.0, 0, 0])
    for feet in (far, far, FEET, FEET):
        shield.update(scan([GROUND, rod(1, (1, 0, 0), (1, 0, 1.8), 0.2), *walls], feet, rng), feet, feet + EYE)
    assert shield.barrier((0.7, 0)) < 0
    for _ in range(5):
        shield.update(scan([GROUND, *walls], FEET, rng), FEET, origin)
    assert (push(shield, (0.5, 0), seconds=4)[-1] == pytest.approx((2, 0), abs=0.02)) == (origin is not None)


@pytest.mark.parametrize("gap", [0.1, 0.2, 0.28])
@pytest.mark.parametrize("yaw", [None, 0, 1.6, 3])
def test_inside_an_inflated_obstacle_it_steers_out(gap, yaw):
    shield, at = seeing(FLOOR, WALL, feet=(1.5 - gap, 0, 0)), np.array([1.5 - gap, 0])
    assert shield.barrier(at) < 0
    for _ in range(30):
        velocity = shield.filter(at, (1, 0), yaw)
        assert velocity[0] <= 1e-3 or shield.barrier(at) > 0
        at += PERIOD * velocity
    assert 1.5 - at[0] > 0.29


def test_strays_nans_and_its_own_body_change_nothing():
    rng, shield = np.random.default_rng(0), romnav.SafetyFilter()
    body = np.vstack([sheet((-0.1, -0.25, 0.1), (0.25, -0.15, 1.2)), sheet((0.2, -0.1, 0.8), (0.6, -0.1, 0.8), 0.1)])
    broken = [(np.nan, 0, 1), (1, np.inf, 1), (1, 0, -np.inf), (1e300, 0, 1), (0, 0, -1e30)] * 3
    for x in np.arange(10) * 0.2:
        strays = [(x + 0.9, rng.uniform(-0.2, 0.2), 0.4 + x % 0.8), (x + 1.5, 0, -0.7)]
        shield.update(np.vstack([FLOOR, body + (x, 0, 0), strays, broken]), (x, 0, 0), (x, 0, 1.2))
        assert [shield.filter((x, 0), (speed, 0))[0] for speed in (1, -0.5)] == pytest.approx([1, -0.5])


def test_a_wall_beside_its_own_body_blocks_without_trapping_it():
    shield = seeing(FLOOR, WALL, sheet((1, -0.25, 0.3), (1.35, 0.25, 1.2)), feet=(1.15, 0, 0))
    assert shield.filter((1.15, 0), (1, 0))[0] < 0.05
    assert shield.filter((1.15, 0), (-0.5, 0))[0] == pytest.approx(-0.5, abs=0.02)


@pytest.mark.parametrize("cloud", [[], np.zeros((0, 3)), np.full((9, 3), np.nan), np.zeros((9, 3))])
def test_an_empty_latest_cloud_means_stop_until_the_next(cloud):
    shield = seeing(FLOOR, WALL)
    shield.update(cloud, FEET, EYE)
    assert not shield.filter((0, 0), (-1, 0)).any() and not shield.drive((0, 0), 0, (1, 0, 1)).any()
    shield.update(FLOOR, FEET)
    assert shield.filter((0, 0), (-1, 0))[0] == -1 and shield.barrier((1.5, 0)) < 0


@pytest.mark.parametrize(
    "arguments",
    [((50, 0), (1, 0)), ((np.nan, 0), (1, 0)), ((0, 0), (np.inf, 0)), ((0, 0), (1, np.nan)), ((0, 0), (1, 0), np.nan)],
)
def test_what_it_cannot_judge_means_stop(arguments):
    assert np.array_equal(seeing(FLOOR).filter(*arguments), (0, 0))
    assert np.array_equal(romnav.SafetyFilter().filter((0, 0), (1, 0)), (0, 0))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.zeros((5, 4)), FEET), r"points must have the shape \[M, 3\], not \[5, 4\]"),
        (("cloud.pcd", FEET), "points must be numbers"),
        ((FLOOR, (0, 0)), "feet_xyz must be 3 numbers"),
        ((FLOOR, FEET, (0, 0, np.nan)), "origin_xyz must be finite"),
    ],
)
def test_a_bad_update_is_named_stops_the_robot_and_loses_no_memory(arguments, cause):
    shield = seeing(FLOOR, WALL)
    with pytest.raises(romnav.RomnavError, match=cause):
        shield.update(*arguments)
    assert not shield.filter((0, 0), (-1, 0)).any()
    shield.update(FLOOR, FEET)
    assert shield.barrier((1.5, 0)) < 0


def test_the_frames_origin_and_the_clouds_layout_do_not_matter():
    cloud, far = np.vstack([FLOOR, WALL]), np.array([431_200.0, -5_400_100.0, 812.0])
    expected = seeing(cloud).filter((0.8, 0), (1, 0.2))
    assert seeing(cloud + far, feet=far).filter(far[:2] + (0.8, 0), (1, 0.2)) == pytest.approx(expected, abs=1e-3)
    assert seeing(np.asfortranarray(cloud[::-1], np.float32)).filter((0.8, 0), (1, 0.2)) == pytest.approx(expected)


def random_room(rng):
    """Points of walls and posts, none near the origin."""
    posts = [sheet((x, y, 0.5), (x, y, 1.3), 0.1) for x, y in rng.uniform(-2.5, 2.5, (8, 2)) if np.hypot(x, y) > 0.5]
    walls = [Rotation.from_euler("z", rng.uniform(0, 7)).apply(WALL + (rng.uniform(-0.8, 1), 0, 0)) for _ in range(4)]
    return np.vstack(posts + walls)


@given(st.integers(0, 2**32), st.booleans())
def test_no_commands_lead_out_of_the_safe_set(seed, limited):
    rng = np.random.default_rng(seed)
    room, at = random_room(rng), np.zeros(2)
    shield, nearest = seeing(FLOOR, room), KDTree(room[:, :2])
    for wanted in rng.uniform(-1, 1, (8, 2)).repeat(25, axis=0):
        yaw = rng.uniform(-4, 4) if limited else None
        safe = shield.filter(at, wanted, yaw)
        at += PERIOD * safe
        assert shield.barrier(at) > -0.04 and nearest.query(at)[0] > BODY
        if limited:
            own = Rotation.from_euler("z", -yaw).apply((*safe, 0))
            assert (own >= COMMAND_LOW - 1e-9).all() and (own <= COMMAND_HIGH + 1e-9).all()


@given(st.integers(0, 2**32))
def test_no_commands_drive_a_late_body_into_anything(seed):
    rng = np.random.default_rng(seed)
    room, at, yaw, moving, lag = random_room(rng), np.zeros(2), 0.0, np.zeros(3), rng.uniform(0.2, 0.5)
    shield, nearest = seeing(FLOOR, room), KDTree(room[:, :2])
    for wanted in rng.uniform(COMMAND_LOW, 1.5 * COMMAND_HIGH, (15, 3)).repeat(10, axis=0):
        safe = shield.drive(at, yaw, wanted)
        assert (safe >= COMMAND_LOW - 1e-9).all() and (safe <= COMMAND_HIGH + 1e-9).all()
        assert abs(safe[1]) < 0.2 or abs(safe[2]) < 0.75  # never a full side-step in a full turn
        for _ in range(4):
            moving += (safe - moving) * -np.expm1(-PERIOD / 4 / np.array([lag, lag, 0.2]))
            at += Rotation.from_euler("z", yaw).apply(moving)[:2] * PERIOD / 4
            yaw += moving[2] * PERIOD / 4
        assert nearest.query(at)[0] > BODY


def test_a_walker_that_drifts_towards_a_wall_is_held_outside_it():
    shield, at = seeing(FLOOR, WALL), np.zeros(2)
    for _ in range(60):
        at[0] += PERIOD * (shield.drive(at, 0, (0.1, 0, 0))[0] + 0.12)
    assert shield.barrier(at) > 0 and at[0] > 1


def test_driving_turns_aside_for_a_tube_and_keeps_its_speed():
    forward, _, yaw_rate = seeing(FLOOR, sheet((1.5, 0.05, 0.7), (1.5, 0.05, 2))).drive((0, 0), 0, (1, 0, 0))
    assert forward > 0.9 and yaw_rate < -0.3


def test_it_loads_no_training_library():
    program = (
        "import sys, romnav; romnav.SafetyFilter(); print({'torch', 'mujoco', 'ray', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def insist(shield, drive, periods):
    """The places of a driver that always steers for (2.5, 0)."""
    at, yaw, places = np.zeros(2), 0.0, []
    for _ in range(periods):
        way = complex(*(2.5, 0) - at) * np.exp(-1j * yaw)
        safe = drive(at, yaw, np.array([min(abs(way), 1), 0, np.clip(2 * np.angle(way), -1, 1)]))
        at, yaw = at + PERIOD * Rotation.from_euler("z", yaw).apply(safe)[:2], yaw + PERIOD * safe[2]
        assert shield.barrier(at) > -0.04
        places.append(at)
    return np.array(places)


def screens():
    """Across the way, with a gap of 0.6 m between them."""
    y, z = np.meshgrid(np.arange(0.3, 1.2, 0.02), np.arange(0, 1.5, 0.02))
    one = np.column_stack([np.full(y.size, 1.2), y.ravel(), z.ravel()])
    return seeing(FLOOR, one, one * (1, -1, 1))


def test_a_driver_that_insists_on_a_shut_gap_is_taken_round():
    alone, helped = screens(), screens()
    assert insist(alone, alone.drive, 100)[:, 0].max() < 1.2
    assert np.linalg.norm(insist(helped, Impasse(helped).drive, 100) - (2.5, 0), axis=1).min() < 0.5


def test_an_order_to_stop_ends_a_detour():
    shield = screens()
    impasse = Impasse(shield)
    at = insist(shield, impasse.drive, 40)[-1]
    assert abs(at[1]) > 0.5  # under way
    assert not impasse.drive(at, 0.0, np.zeros(3)).any()


def test_a_waypoint_is_the_position_itself_where_the_filter_cannot_tell():
    assert romnav.SafetyFilter().waypoint((1, 2), (3, 4)).tolist() == [1, 2]
    assert screens().waypoint((0, 0), (np.nan, 0)).tolist() == [0, 0]
    np.testing.assert_allclose(screens().waypoint((0, 0), (-2, 0)), (-0.6, 0), atol=0.1)


@pytest.mark.parametrize(
    ("gait", "height", "blocked"), [(STEPS_OVER, 0.24, False), (STEPS_OVER, 0.36, True), (PLAIN_WALKER, 0.24, True)]
)
def test_a_crate_is_left_to_a_policy_that_steps_over_it(gait, height, blocked):
    blocks = []
    for rounding in np.arange(0, 0.05, 0.01):  # of the floor among the voxels' layers
        shield, rng = romnav.SafetyFilter(gait), np.random.default_rng(0)
        shapes = [placed(shape, (0, 0, rounding)) for shape in (GROUND, box((1.5, -0.3, 0), (2, 0.3, height)))]
        for feet in np.linspace((-0.5, 0, rounding), (0, 0, rounding), 5):
            shield.update(scan(shapes, feet, rng), feet, feet + EYE)
        blocks.append(shield.barrier((1.4, 0)) < 0)
    assert (all(blocks) if height > 0.3 else any(blocks)) == blocked
