"""Print the two GPU figures as JSON: `make gpu-figures`. It reads a profile's tiles and encoders."""

import json
import sys
from pathlib import Path

from romnav.core.cuda import device_named
from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.gpu_speed import lidar_rate, train_against_the_clock
from romnav.perception.vae import load_encoder
from romnav.stages.params import load_params
from romnav.world.atlas import Atlas
from romnav.world.store import read_scenes

params = load_params(sys.argv[1])
data, device = Path("data", params.profile), device_named(params.device)
benchmark, atlas = read_benchmark(data / "tiles/benchmark"), Atlas(read_scenes(data / "tiles/train"))
encoders = {name: load_encoder(data / f"encoders/{name}.safetensors") for name, _ in params.sensors}
figures = {
    "device": device.torch_device,
    "lidar_g_rays_per_s": lidar_rate(benchmark, device, params.rom.ppo.robots),
    "rom": train_against_the_clock(atlas, encoders, params.task, params.rom, benchmark),
}
print(json.dumps(figures))
