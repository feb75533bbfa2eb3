"""Routes, learning curves and decoded scans."""

from pathlib import Path

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from romnav.core.tables import Columns
from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.outcomes import Outcomes
from romnav.report.floor_plan import draw_floor
from romnav.report.scenery import COLOURS
from romnav.world.scene import LEVEL

ARM_COLOURS = ("tab:blue", "tab:red", "tab:green")
CURVES = {
    "Success within an episode's time": ("success/same_level", "success/cross_level", "falls"),
    "KL divergence from the guide": ("loss/guide_kl",),
    "Reward per step": ("reward/progress", "reward/collision", "reward/near_edge"),
}


def plot_routes(path: Path, benchmark: Benchmark, outcomes: dict[str, Outcomes], count: int) -> None:
    """The first `count` episodes that change level, whatever their result: the start's storey over the goal's."""
    ends = benchmark.ends()
    chosen = np.argsort(np.abs(benchmark.trials["climb"]) <= LEVEL, kind="stable")[:count]
    figure = Figure(figsize=(3.3 * len(chosen), 7.2), layout="constrained")
    for column, episode in zip(figure.subplots(2, len(chosen), squeeze=False).T, chosen, strict=True):
        scene = benchmark.scenes[benchmark.trials["scene"][episode]]
        for axes, level, name in zip(column, ends[episode, :, 2], ("start", "goal"), strict=True):
            draw_floor(axes, scene, level)
            for (arm, (table, routes, _)), colour in zip(outcomes.items(), ARM_COLOURS, strict=False):
                x, y, z = routes[episode]["feet"].T
                axes.plot(x, y, color=colour, linewidth=0.6, alpha=0.3)
                axes.plot(np.where(np.abs(z - level) < 2, x, np.nan), y, color=colour, linewidth=1.3, label=arm)
                if not table["success"][episode]:
                    axes.plot(x[-1], y[-1], "X" if table["fell"][episode] else "s", color=colour)
            axes.plot(*ends[episode, 0, :2], "ko")
            axes.plot(*ends[episode, 1, :2], "*", color="gold", markeredgecolor="k", markersize=15)
            axes.set_title(f"episode {episode}, {name} at {level:.1f} m", fontsize=10)
    figure.legend(
        *axes.get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        title="● start   ★ goal   ✖ fell   ■ timed out",
    )
    figure.savefig(path, dpi=90)


def plot_curves(path: Path, runs: dict[str, Columns]) -> None:
    figure = Figure(figsize=(13, 3.2 * len(runs)), layout="constrained")
    for row, (run, curves) in zip(figure.subplots(len(runs), len(CURVES), squeeze=False), runs.items(), strict=True):
        for axes, (title, names) in zip(row, CURVES.items(), strict=True):
            for name in filter(curves.__contains__, names):
                axes.plot(
                    curves["samples"] / 1e6, curves[name], linewidth=1, label=name.split("/")[-1].replace("_", " ")
                )
            axes.set(title=f"{run}: {title}", xlabel="million samples")
            if axes.lines:  # a very short run may have ended no episode
                axes.legend(frameon=False)
            axes.grid(alpha=0.3)
    figure.savefig(path, dpi=90)


def plot_examples(path: Path, sensors: dict[str, Columns]) -> None:
    """Held-out scans beside what each VAE makes of them."""
    classes = ListedColormap(np.vstack([(0, 0, 0), COLOURS]))
    figure = Figure(figsize=(13, 7), layout="constrained")
    for panel, (sensor, images) in zip(
        figure.subfigures(len(sensors), squeeze=False).flat, sensors.items(), strict=True
    ):
        panel.suptitle(sensor)
        grid = panel.subplots(len(images["true range"]), len(images), squeeze=False)
        for column, (title, stack) in zip(grid.T, images.items(), strict=True):
            column[0].set_title(title, fontsize=10)
            low, high = (-1, len(COLOURS) - 1) if "class" in title else (0, 10 if "range" in title else 1)
            for axes, image in zip(column, stack, strict=True):
                upright = image[::-1, ::-1] if sensor == "lidar" else image  # it is mounted upside down
                axes.imshow(upright, cmap=classes if "class" in title else "viridis", vmin=low, vmax=high)
                axes.axis("off")
    figure.savefig(path, dpi=90)
