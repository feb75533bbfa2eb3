"""Generate the training tiles and the benchmark, and draw one tile of each kind."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from romnav.core.jit import threads
from romnav.core.tasks import Task
from romnav.evaluate.benchmark import make_benchmark, write_benchmark
from romnav.evaluate.settings import BenchmarkSettings
from romnav.report.tile_picture import draw_tile
from romnav.stages.stage import Metrics, Stage
from romnav.world.load import load_scene
from romnav.world.scene import Scene
from romnav.world.store import write_scenes
from romnav.world.tiles.generate import GENERATORS, make_tile
from romnav.world.tiles.settings import OWN_SCENES, OwnScene, TileSettings

TILES_PER_TASK = 32


def _make(wanted: list[tuple[Any, ...]]) -> list[Scene]:
    """Each tile, without what derives from its footing."""
    with ThreadPoolExecutor(threads()) as pool:
        return [Scene(tile.shapes, tile.kind, tile.footing) for tile in pool.map(lambda tile: make_tile(*tile), wanted)]


def _copies(own: OwnScene) -> list[Scene]:
    return [load_scene(OWN_SCENES / own.file, own.up, own.units)] * own.copies


def run(stage: Stage, tiles: TileSettings, benchmark: BenchmarkSettings) -> Metrics:
    own = [copy for scene in tiles.own for copy in _copies(scene)]
    wanted = [
        (kind, tiles.seed, "train", index, index < tiles.turned * getattr(tiles, kind))
        for kind in GENERATORS
        for index in range(getattr(tiles, kind))
    ]
    tasks = [
        Task(partial(_make, wanted[first : first + TILES_PER_TASK])) for first in range(0, len(wanted), TILES_PER_TASK)
    ]
    scenes = [scene for shard in stage.spread(tasks, "tiles", len(tasks)) for scene in shard]
    write_scenes(stage.out / "train", scenes := scenes + own)
    unseen = make_benchmark(benchmark.seed, benchmark.episodes)
    write_benchmark(stage.out / "benchmark", unseen)
    for kind in GENERATORS:
        draw_tile(stage.out / f"{kind}.png", make_tile(kind, tiles.seed, "train", 0))
    return {
        "tiles": len(scenes),
        "mean_shapes": np.mean([len(scene.shapes) for scene in scenes]),
        "mean_nodes": np.mean([len(scene.footing) for scene in scenes]),
        "benchmark": {"tiles": len(unseen.scenes), "episodes": len(unseen.trials), "digest": unseen.digest()},
    }
