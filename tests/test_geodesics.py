import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

from romnav import RomnavError, Scene
from romnav.evaluate.peers import link_matrix
from romnav.world.flights import ramp, staircase
from romnav.world.shapes import Label, block, placed, rod
from romnav.world.wavefront import geodesics

FLOOR = block(Label.GROUND, (-6, -6, -0.2), (6, 6, 0))
WEST, EAST = (-2.1, 0.1, 0), (2.1, 0.1, 0)


def scene_of(*parts):
    return Scene(np.concatenate([FLOOR, *parts]))


def test_the_wavefront_equals_dijkstra(tiles):
    for tile in tiles:
        source = len(tile.nodes) // 3
        np.testing.assert_allclose(
            geodesics(tile.nodes, source), dijkstra(link_matrix(tile.nodes), indices=source), atol=1e-3
        )


def test_links_go_both_ways(tiles):
    for tile in tiles:
        links = link_matrix(tile.nodes)
        assert abs(links - links.T).max() < 1e-6


@given(st.integers(-25, 25), st.integers(-25, 25))
def test_open_ground_has_octile_distances(x, y):
    short, long = sorted([abs(x), abs(y)])
    expected = 0.2 * (long - short + np.sqrt(2) * short)
    assert scene_of().geodesic((0.1, 0.1, 0), (0.1 + 0.2 * x, 0.1 + 0.2 * y, 0)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("barrier", "passable"),
    [
        (block(Label.OBSTACLE, (0, -6, 0), (0.005, 6, 2)), False),  # thinner than a cell
        (rod(Label.OBSTACLE, (0, -6, 0.9), (0, 6, 0.9), 0.005), False),
        (block(Label.OBSTACLE, (0, -6, 1.3), (1, 6, 2)), False),
        (block(Label.OBSTACLE, (0, -6, 1.45), (1, 6, 2)), True),
        (block(Label.GROUND, (0, -6, 0), (1, 6, 0.19)), True),
        (block(Label.GROUND, (0, -6, 0), (1, 6, 0.22)), False),
    ],
)
def test_thin_things_headroom_and_step_height(barrier, passable):
    assert np.isfinite(scene_of(barrier).geodesic(WEST, EAST)) == passable


@pytest.mark.parametrize(("width", "passable"), [(0.45, False), (0.75, True)])
@given(shift=st.floats(0, 0.2))
def test_a_door_must_fit_the_robot_wherever_the_grid_falls(width, passable, shift):
    jambs = (
        block(Label.OBSTACLE, (0, -6, 0), (0.1, shift, 2)),
        block(Label.OBSTACLE, (0, shift + width, 0), (0.1, 6, 2)),
    )
    assert np.isfinite(scene_of(*jambs).geodesic(WEST, EAST)) == passable


@given(st.floats(0, 2 * np.pi))
def test_steep_stairs_at_any_angle_have_their_slant_length(yaw):
    landing = block(Label.GROUND, (2.7, -1, 1.6), (4.5, 1, 1.8))
    scene = scene_of(placed(np.concatenate([staircase(10, 0.18, 0.27, 1.2), landing]), (0, 0, 0), yaw))
    along = np.array([np.cos(yaw), np.sin(yaw), 0])
    length = scene.geodesic(-along, 3.7 * along + (0, 0, 1.8))
    assert length == pytest.approx((2 + np.hypot(2.7, 1.8)) * 1.05, rel=0.09)


def test_floors_above_one_another_meet_only_through_the_ramp():
    deck = block(Label.GROUND, (3, -4, 1.8), (6, 4, 2))
    under, over = (4.5, 0.1, 0), (4.5, 0.1, 2)
    assert scene_of(deck).geodesic(under, over) == np.inf
    assert 18 < scene_of(deck, placed(ramp(8, 2, 1.5), (-5, 0, 0))).geodesic(under, over) < 21


def test_points_off_the_floor_are_unreachable_and_bad_ones_refused():
    scene = scene_of(block(Label.OBSTACLE, (3, 3, 0), (5, 5, 2)))
    assert [scene.geodesic(WEST, point) for point in [(4, 4, 0), (0, 0, 3), (40, 0, 0)]] == [np.inf] * 3
    with pytest.raises(RomnavError, match="three finite numbers"):
        scene.geodesic(WEST, (0, np.nan, 0))
