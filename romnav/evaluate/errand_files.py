"""Errands as a file of episodes, with a folder of scenes."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

import numpy as np

from romnav.core.errors import RomnavError
from romnav.evaluate.errands import Errand
from romnav.waypoints.episodes import read_episodes, write_episodes
from romnav.world.importing.mjcf import write_mjcf
from romnav.world.load import SUFFIXES, load_scene
from romnav.world.scene import LEVEL
from romnav.world.solids import gather_solids, heights_below


def write_errands(folder: Path, errands: Sequence[Errand]) -> None:
    """Generated ones, without hazards, as `read_errands` reads them."""
    for name, scene in {errand.episode.scene_id: errand.scene for errand in errands}.items():
        write_mjcf(folder / name, scene.shapes)
    write_episodes(folder / "episodes.json.gz", [errand.episode for errand in errands])


def read_errands(file: Path, folder: Path, count: int | None) -> list[Errand]:
    """The first `count`, or all. A `scene_id` names a file anywhere in `folder`, by its stem."""
    episodes, files = read_episodes(file)[:count], dict[str, list[Path]]()
    for found in sorted(folder.rglob("*")):
        if found.suffix.lower() in SUFFIXES:
            files.setdefault(found.stem, []).append(found)
    stems = [PureWindowsPath(episode.scene_id).stem for episode in episodes]  # it knows both separators
    for stem in stems:
        if len(files.get(stem, ())) != 1:
            found_files = ", ".join(map(str, files.get(stem, ()))) or "none"
            raise RomnavError(
                f"{folder} must hold one scene named {stem} ({', '.join(SUFFIXES)}); found: {found_files}"
            )
    scenes = {stem: load_scene(files[stem][0]) for stem in dict.fromkeys(stems)}
    solids = {stem: gather_solids([scene.shapes]) for stem, scene in scenes.items()}
    errands = []
    for number, (episode, stem) in enumerate(zip(episodes, stems, strict=True)):
        x, y, z = episode.start_position
        floor = float(heights_below(solids[stem], np.array([(x, y, z + LEVEL)]))[0])
        if abs(floor - z) >= LEVEL - 0.01 or scenes[stem].node_near((x, y, floor)) is None:
            raise RomnavError(
                f"episode {episode.episode_id} starts where no G1 can stand in {files[stem][0]}; is z up?"
            )
        errands.append(Errand(number, episode, scenes[stem]))
    return errands
