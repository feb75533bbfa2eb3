"""The safety benchmark's routes, collisions and barrier."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.outcomes import Outcomes
from romnav.observe.state import PERIOD
from romnav.world.shapes import Kind, Label, bounds

COLOURS = {"unfiltered": "tab:orange", "filtered": "tab:blue"}
TITLES = {"solid": "Solid obstacles", "unseen": "Shapes absent from training", "tubes": "Hanging tubes"}
ROUTES = 40  # drawn in each plan; every episode's first collision and h are drawn
_CORNERS = np.stack(np.meshgrid(*[(-1, 1)] * 3), axis=-1).reshape(-1, 3)
_RIMS = np.array([(np.cos(turn), np.sin(turn), end) for turn in np.arange(16) * np.pi / 8 for end in (-1, 1)])


def plot_rooms(path: Path, rooms: dict[str, Benchmark], outcomes: dict[str, dict[str, Outcomes]]) -> None:
    figure = Figure(figsize=(4.6 * len(rooms), 10), layout="constrained")
    grid = figure.subplots(3, len(rooms), height_ratios=(3, 3, 1.7), squeeze=False)
    for (*plans, chart), (name, room) in zip(grid.T, rooms.items(), strict=True):
        for axes, (arm, colour) in zip(plans, COLOURS.items(), strict=True):
            episodes, routes = outcomes[name][arm]
            _draw_obstacles(axes, room.scenes[0].shapes)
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


def _draw_obstacles(axes: Axes, shapes: np.ndarray) -> None:
    """From above, without the ceiling."""
    for shape in shapes[(shapes["label"] == Label.OBSTACLE) & (bounds(shapes)[0][:, 2] < 2)]:
        outline = (_CORNERS if shape["kind"] == Kind.BOX else _RIMS) * shape["half"]
        plan = (outline @ shape["rotation"].T + shape["centre"])[:, :2]
        axes.fill(*plan[ConvexHull(plan).vertices].T, facecolor="0.6", edgecolor="0.2", linewidth=1.2, zorder=2)
    axes.set(aspect="equal", xticks=[], yticks=[], frame_on=False)
    axes.margins(0.01)
