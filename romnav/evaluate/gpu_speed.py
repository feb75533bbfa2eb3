"""The two figures that are asked of a GPU: the LiDAR's rate, and the time to a good reduced-order policy."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from romnav.core.cuda import tensor_of
from romnav.core.device import Device
from romnav.core.seeds import generator
from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.navigation import run_episodes
from romnav.evaluate.statistics import summarise
from romnav.learn.checkpoint import Checkpoint
from romnav.navigation.rom import Rom
from romnav.navigation.settings import RomSettings, TaskSettings
from romnav.navigation.train_rom import train_rom
from romnav.observe.images import EYE_HEIGHT
from romnav.perception.vae import Encoder
from romnav.sensors.caster import cast
from romnav.sensors.fan import make_fan
from romnav.sensors.rays import lidar_rays
from romnav.world.atlas import Atlas

ROUNDS = 21
TILT = 0.15  # rad


def lidar_rate(benchmark: Benchmark, device: Device, images: int) -> float:
    """G rays/s for 32 × 180 scans from a tilted sensor, anywhere in the benchmark's tiles; the median of ROUNDS."""
    atlas, rng = Atlas(benchmark.scenes), generator(0, "gpu lidar")
    nodes = rng.choice(np.flatnonzero(atlas.standing_room), images)
    scenes = np.searchsorted(atlas.graphs.first_node, nodes, "right") - 1
    turns = Rotation.from_euler("ZYX", rng.uniform(-1, 1, (images, 3)) * (np.pi, TILT, TILT) + (0, 0, np.pi))
    poses = np.float32(atlas.graphs.nodes["position"][nodes] + (0, 0, EYE_HEIGHT)), np.float32(turns.as_matrix())
    world = make_fan(lidar_rays(32, 180)), atlas.solids.shapes, atlas.solids.first_shape[scenes[:, None] + (0, 1)]
    (fan, shapes, extents, positions, rotations), seconds = map(device.put, world + poses), []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        ranges, _ = cast(fan, shapes, extents, positions, rotations, 20.0, device=device)
        tensor_of(ranges)[-1, -1, -1].item()  # wait for the device
        seconds.append(time.perf_counter() - started)
    return images * 32 * 180 / float(np.median(seconds)) / 1e9


def train_against_the_clock(
    atlas: Atlas, encoders: dict[str, Encoder], task: TaskSettings, rom: RomSettings, benchmark: Benchmark
) -> dict[str, Any]:
    """One whole training from random weights, with its compilation; and then the policy's success."""
    with TemporaryDirectory() as folder:
        started, checkpoint = time.perf_counter(), Checkpoint(Path(folder), Path(__file__), [], [])
        policy, curves = train_rom(atlas, encoders, task, rom, checkpoint, lambda row: None)
        minutes = (time.perf_counter() - started) / 60
    success = summarise(run_episodes(benchmark, Rom, policy, 0).episodes)["all"]
    return {"minutes": minutes, "samples": curves[-1]["samples"], "sr45": success["sr45"], "sr120": success["sr120"]}
