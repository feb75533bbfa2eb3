import numpy as np
import pytest

import romnav
from romnav.evaluate.benchmark import benchmark_in
from romnav.world.importing.classify import classified
from romnav.world.shapes import Label

PLANE = '<geom type="plane" size="9 9 1"/>'
STEPS = "".join(f'<geom type="box" size=".15 .8 {0.08 * n}" pos="{0.3 * n - 0.15} 0 {0.08 * n}"/>' for n in range(1, 7))
TERRACE = '<geom type="box" size="1.5 1.5 .48" pos="3.3 0 .48"/>'


def test_nested_bodies_and_rotations_place_the_stairs(mjcf):
    scene = mjcf(
        f'{PLANE}<body pos="1 0 0" euler="0 0 60"><body euler="0 0 30" pos="0 0 0">{STEPS}{TERRACE}</body></body>'
    )
    assert scene.geodesic((1, -2, 0), (1, 3.3, 0.96)) == pytest.approx(3.5 + np.hypot(1.8, 0.96), abs=0.3)
    assert scene.shapes["label"].tolist() == [Label.GROUND, *[Label.STAIR] * 5, Label.GROUND, Label.GROUND]


def test_ramps_and_furniture_are_told_from_ground(mjcf):
    scene = mjcf(
        PLANE + '<geom type="box" size="2 .8 .05" pos="-3 0 .3" euler="0 -10 0"/>'
        '<geom type="box" size=".8 .5 .4" pos="3 3 .4"/><geom type="sphere" size=".4" pos="3 -3 .4"/>'
        '<geom type="capsule" size=".02" fromto="0 5 1 2 5 1"/><geom type="cylinder" size=".2 1" pos="0 -5 1"/>'
    )
    assert scene.shapes["label"].tolist() == [Label.GROUND, Label.RAMP, *[Label.OBSTACLE] * 4]


def test_geometry_alone_recovers_the_generators_labels(tiles):
    for tile in tiles:
        carriers = tile.footing["shape"]
        found = classified(tile.shapes).shapes["label"][carriers]
        assert np.mean(found == tile.shapes["label"][carriers]) > 0.98


def test_geoms_that_cannot_collide_are_not_in_the_way(mjcf):
    scene = mjcf(PLANE + '<geom type="box" size=".1 9 1" contype="0" conaffinity="0"/>')
    assert scene.geodesic((-2.1, 0.1, 0), (2.1, 0.1, 0)) == pytest.approx(4.2, abs=1e-3)


def test_a_plane_lies_under_everything(mjcf):
    scene = mjcf('<geom type="plane" size="0 0 1"/><geom type="box" size=".5 .5 .5" pos="30 0 .5"/>')
    assert scene.geodesic((0.1, 2.1, 0), (32.1, 2.1, 0)) == pytest.approx(32, abs=1e-2)


def test_episodes_stay_inside_a_closed_room_and_off_its_roof(mjcf):
    walls = "".join(
        f'<geom type="box" size="{x} {y} 1.5" pos="{s * (y > 1) * 3} {s * (x > 1) * 3} 1.5"/>'
        for x, y in [(3, 0.1), (0.1, 3)]
        for s in (1, -1)
    )
    scene = mjcf(PLANE + walls + '<geom type="box" size="3.5 3.5 .1" pos="0 0 3.1"/>')
    assert np.abs(scene.nodes["position"][scene.standing_room]).max() < 2.9


def test_episodes_keep_to_an_open_building_unless_its_only_stairs_are_outside(mjcf):
    walls = "".join(f'<geom type="box" size=".1 4 1.5" pos="{x} 0 1.5"/>' for x in (-20, -10))
    field = '<geom type="plane" size="25 25 1"/>' + walls
    assert np.abs(benchmark_in(mjcf(field), 0, 8).ends() - (-15, 0, 0)).max() < 5
    assert np.abs(benchmark_in(mjcf(field + STEPS + TERRACE), 0, 8).trials["climb"]).max() > 0.9


@pytest.mark.parametrize(
    ("name", "encoding", "newline"), [("my scène.XML", "utf-8-sig", "\r\n"), ("a.mjcf", "utf-8", "\n")]
)
def test_files_as_editors_save_them(tmp_path, mjcf, name, encoding, newline):
    text = f'<?xml version="1.0"?>\n<mujoco>\n<!-- étage -->\n<worldbody>\n{PLANE}\n{STEPS}\n</worldbody>\n</mujoco>\n'
    (tmp_path / name).write_text(text, encoding=encoding, newline=newline)
    assert np.array_equal(romnav.load_scene(str(tmp_path / name)).shapes, mjcf(PLANE + STEPS).shapes)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<geom", "cannot read .* as MJCF"),
        ("", "no geom"),
        ('<geom name="egg" type="ellipsoid" size="1 2 1"/>', "egg has the type ellipsoid"),
        ('<geom type="box" size="900 900 1"/>', "the limit is"),
        ('<geom type="box" size="9000 4000 100"/>', "is it in metres"),
        ('<geom type="box" size=".1 .1 .1"/>', "too small to walk in; is it in metres"),
        ('<geom type="box" size="3 .1 .1"/>', "no surface that a G1 can stand on"),
    ],
)
def test_bad_scenes_are_refused_by_cause(mjcf, body, cause):
    with pytest.raises(romnav.RomnavError, match=cause):
        mjcf(body)
