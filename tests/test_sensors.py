import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from romnav.core.seeds import streams
from romnav.locomotion.courses import stair_course
from romnav.observe.images import image_features
from romnav.perception.scans import NO_CLASS, read_shard, scan, write_shard
from romnav.perception.ways import ways_from
from romnav.sensors.rig import MASKS, build_rig
from romnav.sensors.settings import LidarSettings, RigSettings, SensorSettings
from romnav.world.atlas import Atlas
from romnav.world.scene import Scene
from romnav.world.shapes import Label, block
from romnav.world.solids import gather_solids

FINE = SensorSettings(rows=32, columns=180, max_range=20)
FLOOR = block(Label.GROUND, (-50, -50, -1), (50, 50, 0))


@pytest.fixture(scope="module")
def rig():
    return build_rig(RigSettings(lidar=LidarSettings(**FINE.model_dump()), depth=FINE))


@pytest.mark.parametrize("name", ["lidar", "depth"])
def test_level_ground_reads_as_level_from_a_tilted_torso(rig, name):
    sensor = rig[name]
    capture = sensor.capture(
        gather_solids([FLOOR]),
        np.array([0]),
        np.array([(0, 0, 0.8)]),
        Rotation.from_quat([(0.05, -0.04, 0.5, 1)]).as_quat(scalar_first=True),
    )
    features = image_features(capture.ranges, sensor.ray_parts, capture.up)
    assert (capture.ranges > 0).mean() > 0.75  # so the LiDAR is upside down, and the camera looks down
    assert np.abs(features[..., 1]).max() < 0.04


def test_noise_holes_and_dropout_have_their_stated_sizes(rig):
    exact, rng = np.full((MASKS, 32, 180), 5, np.float32), np.random.default_rng(0)
    ahead = np.s_[:, :, 70:110]
    spoilt = rig["lidar"].spoil(exact, np.arange(MASKS), np.zeros(MASKS), streams(rng, MASKS))
    binned = np.bincount(rng.integers(32 * 180, size=20_000), minlength=32 * 180)
    assert (spoilt[ahead] == 0).mean() == pytest.approx((binned == 0).mean(), abs=0.007)
    assert spoilt[spoilt > 0].std() == pytest.approx(0.02, rel=0.03)
    assert not spoilt[:, :, 0].any()  # the back of the head
    assert 0 < spoilt[:, :, 6].any(axis=1).mean() < 1  # whose width varies
    assert (
        rig["depth"].spoil(exact, np.arange(MASKS), np.full(MASKS, 0.8), streams(rng, MASKS)) == 0
    ).mean() == pytest.approx(0.8, abs=0.01)


def test_oversampling_shows_more_flights_and_shards_keep_millimetres(rig, atlas, tmp_path):
    uniform, near = (scan(atlas, rig, 100, share, np.random.default_rng(0))["depth"] for share in (0, 1))
    assert np.mean(near["class"] >= Label.STAIR) > 3 * np.mean(uniform["class"] >= Label.STAIR)
    write_shard(tmp_path / "shard.parquet", near)
    stored = read_shard(tmp_path / "shard.parquet")
    np.testing.assert_allclose(stored["range"], near["range"] / 1000, rtol=1e-6)
    assert np.array_equal(stored["class"] == NO_CLASS, stored["range"] == 0)


def test_a_ceiling_is_an_obstacle_though_it_is_anothers_floor(rig):
    storeys = Scene(np.concatenate([block(Label.GROUND, (-15, -15, z - 0.2), (15, 15, z)) for z in (0, 1.8)]))
    assert set(np.unique(scan(Atlas([storeys]), rig, 20, 0, np.random.default_rng(0))["lidar"]["class"])) == {
        NO_CLASS,
        Label.GROUND,
        Label.OBSTACLE,
    }


def test_a_levelled_image_hardly_tilts_and_holds_only_what_the_tilted_sensor_sees():
    lidar = build_rig(RigSettings(lidar=LidarSettings(**FINE.model_dump(), levelled=True), depth=FINE))["lidar"]
    torso = Rotation.from_euler("ZYX", [1.0, 0.15, -0.1])
    hall = np.concatenate([FLOOR, block(Label.OBSTACLE, (-9, -9, -2), (9, 9, 9))])  # every ray meets it from inside
    seen = lidar.capture(
        gather_solids([hall]), np.array([0]), np.array([(0, 0, 0.8)]), torso.as_quat(scalar_first=True)[None]
    )
    assert np.degrees(np.arccos(-seen.rotations[0, 2, 2])) < 1.5
    assert np.arctan2(seen.rotations[0, 1, 0], seen.rotations[0, 0, 0]) == pytest.approx(1, abs=0.01)
    in_sensor = lidar.rays @ seen.rotations[0].T @ torso.as_matrix() @ lidar.mount
    elevation = np.degrees(np.arcsin(in_sensor[..., 2]))
    clear_cut = np.abs(np.abs(elevation - 22.5) - 29.5) > 0.01
    assert np.array_equal((seen.ranges[0] > 0)[clear_cut], ((elevation > -7) & (elevation < 52))[clear_cut])
    assert 0.05 < (seen.ranges == 0).mean() < 0.3


def test_ways_tell_how_far_one_can_walk_and_which_end_of_a_flight_lies_there():
    scene = Scene(stair_course(6, 0.16, 0.3, 2.0).shapes)  # from x = 0 to 1.8, between y = -1 and 1
    starts = np.array([scene.node_near(point) for point in [(-3, 0, 0), (-3, 4, 0), (4, 0, 0.96)]])
    headings = np.array([[0.0], [0.0], [np.pi]])
    up, beside, down = ways_from(Atlas([scene]), np.zeros(3, int), starts, headings)[:, 0]
    assert up == pytest.approx([np.log(11), np.tanh(1.92), 1, 0], abs=0.05)
    assert down == pytest.approx([np.log(11), -np.tanh(1.92), 0, 1], abs=0.05)
    assert beside == pytest.approx([np.log1p(4.55), 0, 0, 0], abs=0.05)
