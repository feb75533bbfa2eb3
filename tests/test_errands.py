"""Waypoint episodes: their files, their generator, and the hazards along them."""

import gzip
import json

import numpy as np
import pytest

from romnav import RomnavError
from romnav.evaluate.errand_files import read_errands, write_errands
from romnav.evaluate.errands import make_errands, with_hazards
from romnav.waypoints import episodes as files
from romnav.waypoints.actions import Action, moved
from romnav.waypoints.episodes import read_episodes, write_episodes
from romnav.world.hazards import outline_of
from romnav.world.routes import evenly
from romnav.world.solids import gather_solids, heights_below
from romnav.world.strewing import strewn

EPISODE = {
    "episode_id": 7,
    "trajectory_id": 15,
    "scene_id": "mp3d/hall/hall.glb",
    "start_position": [1, 2, 0.1],
    "start_rotation": [0.7071, 0, 0, 0.7071],
    "goals": [{"position": [1, 6, 0.1], "radius": 3.0}],
    "instruction": {"instruction_text": "Walk past the “café”.", "instruction_tokens": [4, 2]},
    "reference_path": [[1, 2, 0.1], [1, 6, 0.1]],
    "gt_locations": [[1, 2, 0.1], [2, 4, 0.1], [1, 6, 0.1]],
    "gt_actions": [1, 1, 0],
    "info": {"geodesic_distance": 4.0},
}


@pytest.fixture(scope="module")
def errands():
    return make_errands(1, 6)


def saved(path, *episodes, encoding="utf-8"):
    path.write_bytes(gzip.compress(json.dumps({"episodes": episodes}, ensure_ascii=False).encode(encoding)))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_and_written_whole(tmp_path, encoding):
    (episode,) = read_episodes(saved(tmp_path / "in.json.gz", EPISODE, encoding=encoding))
    assert episode.start() == pytest.approx([1, 2, np.pi / 2], abs=1e-4)
    assert episode.route()[:, 0].max() == pytest.approx(2, abs=0.05)  # the finer path
    write_episodes(tmp_path / "out.json.gz", [episode])
    assert json.loads(gzip.decompress((tmp_path / "out.json.gz").read_bytes())) == {"episodes": [EPISODE]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"goals": []}, "episodes.1.goals"),
        ({"start_position": [0, float("nan"), 0]}, "episodes.1.start_position.1"),
        ({"start_rotation": [0, 0, 0, 0]}, "unit quaternion"),
        ({"gt_locations": [[900, 0, 0]] * 3}, "at most 1000 m"),
        ({"instruction": "walk"}, "episodes.1.instruction"),
    ],
)
def test_a_bad_episode_is_named(tmp_path, change, cause):
    with pytest.raises(RomnavError, match=cause):
        read_episodes(saved(tmp_path / "bad.json.gz", EPISODE, EPISODE | change))


def test_broken_and_oversized_files_are_refused(tmp_path, monkeypatch):
    whole = saved(tmp_path / "episodes.json.gz", EPISODE).read_bytes()
    for content in (b"", whole[:-20], b"{}", gzip.compress(b"[1"), gzip.compress(b'{"episodes": []}')):
        (tmp_path / "broken.json.gz").write_bytes(content)
        with pytest.raises(RomnavError, match=r"broken\.json\.gz"):
            read_episodes(tmp_path / "broken.json.gz")
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(RomnavError, match="limit"):
        read_episodes(tmp_path / "episodes.json.gz")


def test_a_scene_is_found_by_its_stem_and_must_carry_the_start(tmp_path):
    file = saved(tmp_path / "episodes.json.gz", EPISODE)
    with pytest.raises(RomnavError, match="one scene named hall"):
        read_errands(file, tmp_path, None)
    (tmp_path / "my scenes").mkdir()
    (tmp_path / "my scenes/hall.xml").write_text(
        '<mujoco><worldbody><geom type="plane" size="8 8 1"/></worldbody></mujoco>'
    )
    assert read_errands(file, tmp_path, None)[0].scene.geodesic((1, 2, 0), (1, 6, 0)) == pytest.approx(4, abs=0.2)
    with pytest.raises(RomnavError, match="episode 7 starts where no G1 can stand"):
        read_errands(saved(file, EPISODE | {"start_position": [1, 0.1, 2]}), tmp_path, None)


def test_generated_routes_are_long_indoors_and_walkable(errands):
    assert {errand.scene.kind for errand in errands} == {"building", "room", "office"}
    for _, episode, scene in errands:
        assert 8 <= episode.info.geodesic_distance <= 14 and episode.goals[0].radius == 1
        assert scene.geodesic(episode.start_position, episode.goals[0].position) == pytest.approx(
            episode.info.geodesic_distance, abs=0.01
        )
        assert all(scene.node_near(point) is not None for point in episode.route()[::5])
        pose = episode.start()
        for number in episode.gt_actions:  # as VLN-CE defines them
            pose = moved(pose, [Action(), Action(25), Action(0, 15), Action(0, -15)][number].move())
        assert pose[:2] == pytest.approx(episode.gt_locations[-1][:2], abs=2e-3)
        assert np.linalg.norm(pose[:2] - episode.goals[0].position[:2]) < 0.4


def test_generated_errands_come_back_from_their_files(tmp_path, errands):
    write_errands(tmp_path, errands[1:2])
    ((_, episode, scene),), before = read_errands(tmp_path / "episodes.json.gz", tmp_path, None), errands[1]
    assert episode == before.episode
    for field in ("centre", "half", "rotation", "kind"):
        assert scene.shapes[field] == pytest.approx(before.scene.shapes[field], abs=1e-4)


@pytest.mark.parametrize("count", [5, 10])
def test_two_fifths_of_the_hazards_lie_on_the_path_and_the_rest_within_a_metre(errands, count):
    for errand in errands:
        items, route = with_hazards(errand, count, 1).items, errand.episode.route()
        hazards, solids = items[~items["harmless"]], gather_solids([errand.scene.shapes])
        away = np.linalg.norm(hazards["centre"][:, None, :2] - route[:, :2], axis=2).min(axis=1)
        assert len(hazards) == count and np.sum(away < 1e-4) == 0.4 * count and away.max() <= 1
        for item in hazards[:, None]:  # on the floor, and in no wall or under no table
            corners = np.c_[outline_of(item) + item["centre"][:, :2], np.full(5, item["centre"][0, 2] + 1.3)]
            assert heights_below(solids, corners) == pytest.approx(item["centre"][0, 2], abs=0.006)


def test_a_route_with_no_room_is_refused(mjcf):
    scene, route = mjcf('<geom type="plane" size="5 5 1"/>'), evenly(np.array([(0.0, 0, 0), (0.5, 0, 0)]))
    with pytest.raises(RomnavError, match="no room for 5 hazards"):
        strewn(scene, route, 5, np.random.default_rng(0))
