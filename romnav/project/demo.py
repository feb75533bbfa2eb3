"""A first video: the shipped policies in one of the benchmark's buildings."""

from pathlib import Path
from typing import Any

from romnav.evaluate.benchmark import Benchmark, make_benchmark
from romnav.evaluate.footage import Cameraman
from romnav.evaluate.navigation import Conditions, g1_for, run_episodes
from romnav.learn.weights import SHIPPED
from romnav.navigation.policy import load_policy
from romnav.report.video import write_video
from romnav.robot.settings import PhysicsSettings

EPISODE, HEIGHT = 2, 360  # the benchmark's first in a building; pixels


def film_demo(video: Path, physics: PhysicsSettings, seed: int) -> dict[str, Any]:
    """Without the safety filter, whose kernels would lengthen a cold start."""
    scenes, trials = make_benchmark(seed, EPISODE + 1)
    benchmark, policy = Benchmark(scenes, trials[EPISODE:]), load_policy(SHIPPED / "rom_nav.safetensors")
    cameraman = Cameraman(g1_for(policy, SHIPPED / "walker.safetensors", physics), benchmark.trials)
    table = run_episodes(benchmark, cameraman.make_body, policy, seed, "walking", Conditions(time_limit=60)).episodes
    write_video(video, None, benchmark, cameraman.best(table), HEIGHT)
    return {"video": str(video), **{name: table[name][0].item() for name in ("success", "time", "climb", "path")}}
