"""Meshes and point clouds, against the primitives that they were made from."""

from functools import partial

import collada
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis.extra.numpy import arrays
from pypcd4 import Encoding, PointCloud
from scipy.spatial.transform import Rotation

from romnav import Lidar, RomnavError, load_scene
from romnav.evaluate.benchmark import benchmark_in
from romnav.evaluate.navigation import run_episodes
from romnav.navigation.humanoid import Humanoid
from romnav.robot.settings import PhysicsSettings
from romnav.world.flights import ramp, staircase
from romnav.world.importing import surfaces
from romnav.world.importing.rectangles import cover
from romnav.world.scene import Scene
from romnav.world.shapes import Label, block, placed
from romnav.world.solids import gather_solids, heights_below

HALL = np.concatenate(
    [
        block(Label.GROUND, (-6, -4, -0.2), (6, 4, 0)),
        staircase(6, 0.16, 0.3, 1.6),
        block(Label.GROUND, (1.8, -4, 0), (6, 4, 0.96)),
        placed(ramp(2, 0.4, 1.5), (-5.5, -3, 0)),
        block(Label.OBSTACLE, (-2.1, -4, 0), (-2, 2, 2.5)),
        block(Label.OBSTACLE, (-4.5, 1.5, 0.7), (-3.3, 2.3, 0.75)),
    ]
)
START, GOAL = (-4, 0, 0), (4, 2, 0.96)
Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # for row vectors


def mesh_of(shapes):
    def box(shape):
        return trimesh.creation.box(
            2 * shape["half"], np.vstack([np.c_[shape["rotation"], shape["centre"]], (0, 0, 0, 1)])
        )

    return trimesh.util.concatenate([box(shape) for shape in shapes])


def scan_of(shapes, noise=0.008):
    """What a scanner sees from a dozen places."""
    places = np.array([(x, y, 1.6 + (x > 1)) for x in (-5, -3, -1, 4) for y in (-2.5, 0, 3)])
    lidar, rng = Lidar(90, 360), np.random.default_rng(0)
    turns = Rotation.from_euler("XY", [(np.pi, 0.6 * side) for side in (-1, 1) for _ in places])
    ranges = lidar.scan(Scene(shapes), places := np.tile(places, (2, 1)), turns.as_quat(scalar_first=True))
    ranges = np.where(np.isfinite(ranges), ranges, np.nan) + rng.normal(0, noise, ranges.shape)
    return (
        np.einsum("nij,rcj,nrc->nrci", turns.as_matrix(), lidar.directions, ranges) + places[:, None, None]
    ).reshape(-1, 3)


def write_collada(path, mesh, up, metres):
    document, source = collada.Collada(), collada.source.FloatSource("xyz", mesh.vertices.ravel(), "XYZ")
    geometry, inputs = collada.geometry.Geometry(document, "hall", "hall", [source]), collada.source.InputList()
    inputs.addInput(0, "VERTEX", "#xyz")
    geometry.primitives.append(geometry.createTriangleSet(mesh.faces.ravel(), inputs, "none"))
    document.geometries.append(geometry)
    document.scene = collada.scene.Scene("scene", [collada.scene.Node("node", [collada.scene.GeometryNode(geometry)])])
    document.scenes.append(document.scene)
    document.assetInfo.upaxis, document.assetInfo.unitname, document.assetInfo.unitmeter = up, "unit", metres
    document.write(str(path))


def scaled(mesh, matrix):
    return trimesh.Trimesh(mesh.vertices @ matrix, mesh.faces, process=False)


@given(arrays(bool, (7, 9)))
def test_rectangles_cover_exactly_the_marked_cells(marked):
    covered = np.zeros_like(marked)
    for top, left, bottom, right in cover(marked):
        covered[top:bottom, left:right] = True
    np.testing.assert_array_equal(covered, marked)


@pytest.mark.parametrize("name", ["a.obj", "a.STL", "a.ply", "a.glb", "a.dae", "y in mm.obj"])
def test_every_format_gives_the_primitives_ranges_and_geodesics(tmp_path, name):
    mesh, options, file = mesh_of(HALL), {"up": "y", "units": "mm"} if "mm" in name else {}, tmp_path / name
    if name == "a.dae":
        write_collada(file, scaled(mesh, Y_UP / 0.0254), "Y_UP", 0.0254)
    else:
        scaled(mesh, 1000 * Y_UP if options else Y_UP if name == "a.glb" else np.eye(3)).export(file)
    scene, poses = load_scene(file, **options), ([(-1, 1, 1.2), (3, 0, 2.2), (-4, -1, 1.2)], 3 * [(0, 1, 0, 0)])
    assert np.isclose(Lidar().scan(scene, *poses), Lidar().scan(Scene(HALL), *poses), atol=0.005).mean() > 0.998
    assert scene.geodesic(START, GOAL) == pytest.approx(Scene(HALL).geodesic(START, GOAL), rel=0.01)
    labels = [scene.nodes["label"][scene.node_near(at)] for at in (START, (0.75, 0, 0.48), (-4.5, -3, 0.2))]
    assert labels == [Label.GROUND, Label.STAIR, Label.RAMP]


def test_an_open_turned_and_subdivided_mesh_needs_no_more_boxes(tmp_path):
    mesh = mesh_of(placed(HALL, (30, -20, 5), 0.5)).subdivide().subdivide()
    mesh.update_faces(mesh.face_normals[:, 2] > -0.5)
    mesh.export(tmp_path / "open.stl")
    assert len(load_scene(tmp_path / "open.stl").shapes) <= 5 * len(HALL)


def test_a_slanted_edge_is_followed_within_ten_centimetres(tmp_path):
    trimesh.Trimesh([(0, 0, 0), (9, 0, 0), (3, 7, 0)], [(0, 1, 2)]).export(tmp_path / "a.obj")
    points = np.c_[np.random.default_rng(0).uniform(-1, 10, (20000, 2)), np.ones(20000)]
    inside = np.min(points[:, :2] @ [[0, 7, -7], [1, -3, -6]] / (1, 58**0.5, 85**0.5) + (0, 0, 63 / 85**0.5), axis=1)
    floor = heights_below(gather_solids([load_scene(tmp_path / "a.obj").shapes]), points) > -1e-3
    assert floor[inside > 0.1].all() and not floor[inside < -0.1].any()


def rough(mesh):
    mesh = trimesh.Trimesh(*trimesh.remesh.subdivide_to_size(mesh.vertices, mesh.faces, 0.25))
    return trimesh.Trimesh(mesh.vertices + np.random.default_rng(0).normal(0, 0.005, mesh.vertices.shape), mesh.faces)


@pytest.mark.parametrize("name", ["exact.obj", "rough.ply", "scan.pcd", "scan.ply"])
def test_the_g1_climbs_imported_stairs_without_colliding(tmp_path, walker, name):
    file = tmp_path / name
    if name == "scan.pcd":
        PointCloud.from_xyz_points(scan_of(HALL)).save(file, Encoding.BINARY_COMPRESSED)
    elif name == "scan.ply":
        strays = np.random.default_rng(0).uniform((-6, -4, 0), (6, 4, 3), (200, 3))
        trimesh.PointCloud(np.vstack([scan_of(HALL), strays])).export(file)
    else:
        (rough if name == "rough.ply" else lambda mesh: mesh)(mesh_of(HALL)).export(file)
    scene = load_scene(file)
    assert scene.geodesic(START, GOAL) == pytest.approx(Scene(HALL).geodesic(START, GOAL), rel=0.1)
    body = partial(Humanoid, walker=walker, physics=PhysicsSettings(joints=12, timestep=0.01))
    table = run_episodes(benchmark_in(scene, 0, 12), body, None, 0).episodes
    assert np.sum(np.abs(table["climb"]) > 0.5) == 6 and np.sum(table["success"] & ~table["collided"]) >= 10


def test_a_scanned_ceiling_is_no_floor_even_where_it_is_larger(tmp_path):
    ceiling, floor = np.random.default_rng(0).uniform(-1, 1, (2, 40000, 2)) * [[[4]], [[2]]]
    trimesh.PointCloud(np.c_[np.vstack([ceiling, floor + 3]), np.repeat([2.7, 0], 40000)]).export(tmp_path / "a.ply")
    scene = load_scene(tmp_path / "a.ply")
    assert np.abs(scene.nodes["position"][scene.in_main_region, 2]).max() < 0.01


@pytest.mark.parametrize(
    ("matrix", "options", "cause"),
    [
        (1000 * np.eye(3), {}, r"covers 1.2e\+04 × 8e\+03 m.*`units` may be"),
        (np.eye(3), {"units": "cm"}, "too small to walk in; a unit was taken as 0.01 m"),
        (Y_UP, {}, "y looks likely"),
        (np.eye(3), {"up": "w"}, "up must be one of x, y, z"),
        (np.eye(3), {"units": "km"}, "units must be one of"),
    ],
)
def test_an_implausible_scale_or_axis_is_refused_by_name(tmp_path, matrix, options, cause):
    scaled(mesh_of(HALL), matrix).export(tmp_path / "a.obj")
    with pytest.raises(RomnavError, match=cause):
        load_scene(tmp_path / "a.obj", **options)


@pytest.mark.parametrize("suffix", surfaces.SUFFIXES)
@pytest.mark.parametrize("content", [b"", b"\x00\xff not a scene" * 40])
def test_an_empty_or_broken_file_is_refused(tmp_path, suffix, content):
    (file := tmp_path / f"a{suffix}").write_bytes(content)
    with pytest.raises(RomnavError, match=r"cannot read|has no triangles"):
        load_scene(file)


def test_text_files_may_have_a_byte_order_mark_and_trailing_spaces(tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0 \nv 3 0 0\nv 0 3 0\nv 9 9 9\nf 1 2 3\n", "utf-8-sig", newline="\r\n")
    PointCloud.from_xyz_points(corners := np.array([(0.0, 0, 0), (3, 0, 0), (0, 3, 0)])).save(
        tmp_path / "a.pcd", Encoding.ASCII
    )
    (tmp_path / "a.pcd").write_bytes((tmp_path / "a.pcd").read_bytes().replace(b"\n", b" \r\n"))
    for name in ("a.obj", "a.pcd"):
        np.testing.assert_array_equal(surfaces.read_surface(tmp_path / name, None, None).corners.reshape(3, 3), corners)


def test_too_many_triangles_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(surfaces, "MOST_CORNERS", 300)
    mesh_of(HALL).export(tmp_path / "a.stl")
    with pytest.raises(RomnavError, match="limit of 300 points or 100 triangles"):
        load_scene(tmp_path / "a.stl")
