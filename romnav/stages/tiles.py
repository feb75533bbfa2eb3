"""Generate the training tiles and the benchmark, and draw one tile of each kind."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from romnav.core.jit import threads
from romnav.core.progress import progress
from romnav.evaluate.benchmark import make_benchmark, write_benchmark
from romnav.evaluate.settings import BenchmarkSettings
from romnav.report.tile_picture import draw_tile
from romnav.stages.stage import Metrics, Stage
from romnav.world.store import write_scenes
from romnav.world.tiles.generate import GENERATORS, make_tile
from romnav.world.tiles.settings import TileSettings


def run(stage: Stage, tiles: TileSettings, benchmark: BenchmarkSettings) -> Metrics:
    wanted = [
        (kind, tiles.seed, "train", index, index < tiles.turned * getattr(tiles, kind))
        for kind in GENERATORS
        for index in range(getattr(tiles, kind))
    ]
    with ThreadPoolExecutor(threads()) as pool:
        scenes = list(progress(pool.map(lambda tile: make_tile(*tile), wanted), "tiles", len(wanted)))
    write_scenes(stage.out / "train", scenes)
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
