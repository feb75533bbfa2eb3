import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import romnav
from romnav.core import jit
from romnav.evaluate.peers import Embree
from romnav.sensors.caster import cast
from romnav.sensors.fan import make_fan
from romnav.sensors.rays import camera_rays, lidar_rays
from romnav.world.shapes import Kind, Label, block, placed, shape


def jumble(rng, count=30):
    shapes = []
    for kind in rng.choice(list(Kind), count):
        half = np.exp(rng.uniform(-3.5, 1, 3))
        half[1] = half[1] if kind == Kind.BOX else half[0]
        shapes.append(shape(kind, Label.OBSTACLE, rng.uniform(-7, 7, 3), half, Rotation.random(rng=rng).as_matrix()))
    return np.concatenate(shapes)


def mujoco_ranges(shapes, origin, directions):
    """Every ray against every shape, by MuJoCo's own exact tests."""
    types = {
        Kind.BOX: mujoco.mjtGeom.mjGEOM_BOX,
        Kind.CYLINDER: mujoco.mjtGeom.mjGEOM_CYLINDER,
        Kind.CAPSULE: mujoco.mjtGeom.mjGEOM_CAPSULE,
    }
    ranges = np.full(len(directions), np.inf)
    for item in shapes:
        size = np.float64(item["half"] if item["kind"] == Kind.BOX else item["half"][[0, 2, 1]])
        geom = np.float64(item["centre"]), np.float64(item["rotation"]).ravel(), size
        hits = np.array([mujoco.mju_rayGeom(*geom, origin, ray, types[item["kind"]]) for ray in directions])
        ranges = np.where(hits >= 0, np.minimum(ranges, hits), ranges)
    return ranges


def disagreeing(ours, theirs, max_range):
    return np.mean(np.abs(np.minimum(ours.ravel(), max_range) - np.minimum(theirs, max_range)) > 1e-3)


@given(st.integers(0, 10**6), st.sampled_from([lidar_rays(11, 45), lidar_rays(1, 200), camera_rays(13, 30)]))
def test_any_shape_and_pose_agrees_with_mujoco(seed, rays):
    rng = np.random.default_rng(seed)
    shapes, origin, turn = jumble(rng), rng.uniform(-4, 4, 3), Rotation.random(rng=rng).as_matrix()
    ours, _ = cast(make_fan(rays), shapes, np.array([[0, len(shapes)]]), origin[None], turn[None], 9.0, np.inf)
    theirs = mujoco_ranges(shapes, origin, rays.reshape(-1, 3) @ turn.T)
    assert disagreeing(ours, theirs, 9.0) * ours.size <= 1  # one ray may graze


def test_scans_of_turned_tiles_agree_with_embree(tiles):
    lidar, rng = romnav.Lidar(), np.random.default_rng(0)
    for tile in tiles:
        scene = romnav.Scene(placed(tile.shapes[tile.shapes["kind"] == Kind.BOX], (0, 0, 0), 0.6))
        origin = Rotation.from_euler("z", 0.6).apply(rng.choice(tile.nodes["position"]) + np.array([0, 0, 1.2]))
        turn = Rotation.from_euler("ZYX", [rng.uniform(-3, 3), 0.1, 3.0])
        rays = np.float32(turn.apply(lidar.directions.reshape(-1, 3)))
        theirs = Embree(scene.shapes).ranges(np.tile(np.float32(origin), (len(rays), 1)), rays)
        assert disagreeing(lidar.scan(scene, [origin], [turn.as_quat(scalar_first=True)]), theirs, 20.0) < 1e-3


def test_a_floor_has_its_closed_form_ranges_and_the_sky_none():
    lidar, floor = (romnav.Lidar(max_range=15.0), romnav.Scene(block(Label.GROUND, (-50, -50, -1), (50, 50, 0))))
    upward = lidar.directions[..., 2]
    assert np.degrees(np.arcsin(upward[[0, -1], 0])) == pytest.approx([52, -7])
    assert np.linalg.norm(lidar.directions, axis=-1) == pytest.approx(1)
    expected = np.where(upward > 1.2 / 15, 1.2 / upward, np.inf)
    np.testing.assert_allclose(lidar.scan(floor, [(0, 0, 1.2)], [(0, 2, 0, 0)])[0], expected, atol=1e-4)


def test_threads_do_not_change_a_scan(tiles, monkeypatch):
    poses = tiles[-1].nodes["position"][:7000:1000] + (0, 0, 1), np.tile([1, 0.1, 0, 0.3], (7, 1))
    scans = []
    for threads in (1, 3):
        monkeypatch.setattr(jit, "_threads", threads)
        scans.append(romnav.Lidar().scan(tiles[-1], *poses))
    np.testing.assert_array_equal(*scans)


@pytest.mark.parametrize(
    ("positions", "quaternions", "cause"),
    [
        ([0, 0, 1], [[1, 0, 0, 0]], r"positions must have the shape \[N, 3\]"),
        ([[0, 0, np.nan]], [[1, 0, 0, 0]], "positions must be finite"),
        ([[0, 0, 1]], [[0, 0, 0, 0]], "must not be zero"),
        ([[0, 0, 1]] * 2, [[1, 0, 0, 0]], "2 positions do not match 1"),
    ],
)
def test_bad_poses_are_named(tiles, positions, quaternions, cause):
    with pytest.raises(romnav.RomnavError, match=cause):
        romnav.Lidar().scan(tiles[0], positions, quaternions)


def test_no_poses_give_no_scans(tiles):
    assert romnav.Lidar(4, 6).scan(tiles[0], np.zeros((0, 3)), np.zeros((0, 4))).shape == (0, 4, 6)
