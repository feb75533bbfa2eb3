"""The safety benchmark's routes, collisions and barrier."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.outcomes import Outcomes
from romnav.observe.state import PERIOD
from romnav.report.floor_plan import draw_obstacles

COLOURS = {"unfiltered": "tab:orange", "filtered": "tab:blue"}
TITLES = {"solid": "Solid obstacles", "unseen": "Shapes absent from training", "tubes": "Hanging tubes"}
ROUTES = 40  # drawn in each plan; every episode's first collision and h are drawn


def plot_rooms(path: Path, rooms: dict[str, Benchmark], outcomes: dict[str, dict[str, Outcomes]]) -> None:
    figure = Figure(figsize=(4.6 * len(rooms), 10), layout="constrained")
    grid = figure.subplots(3, len(rooms), height_ratios=(3, 3, 1.7), squeeze=False)
    for (*plans, chart), (name, room) in zip(grid.T, rooms.items(), strict=True):
        for axes, (arm, colour) in zip(plans, COLOURS.items(), strict=True):
            episodes, routes, _ = outcomes[name][arm]
            draw_obstacles(axes, room.scenes[0].shapes, 0.0)
            for route in routes[:ROUTES]:
                axes.plot(*route["feet"][:, :2].T, color=colour, linewidth=0.7, alpha=0.7)
            for route in routes:
                axes.plot(*route["feet"][route["collided"]][:1, :2].T, "x", color="tab:red", zorder=3)
            collided = f"{episodes['collided'].sum()} of {len(routes)} collide"
            axes.set_title(f"{TITLES[name]}, {arm}: {collided}", fontsize=10)
        for route in outcomes[name]["filtered"].routes:
            chart.plot(PERIOD * np.arange(len(route)), route["barrier"], color=COLOURS["filtered"], alpha=0.15)
        chart.axhline(0, color="tab:red", linewidth=1)
        chart.set(xlabel="s", ylabel="h at the pelvis, m")
    figure.savefig(path, dpi=90)
