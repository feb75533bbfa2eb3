"""The routes that robots walked, against the intended ones."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from romnav.evaluate.errands import Errand, with_hazards
from romnav.evaluate.outcomes import Outcomes
from romnav.evaluate.waypoint_scores import scores
from romnav.report.floor_plan import draw_obstacles
from romnav.world.hazards import outside

EPISODES, MARGIN = 5, 1.5  # the first ones, however they end; and m around a route
COLOURS = ("tab:blue", "tab:orange")
ENDINGS = {"safe_success": "safe", "success": "intruded", "falls": "fell", "timeouts": "timed out"}


def plot_walks(
    path: Path, errands: Sequence[Errand], rows: dict[str, dict[str, Outcomes]], hazards: int, seed: int
) -> None:
    """Each of `rows` has a title, and one or two named arms."""
    shown = errands[:EPISODES]
    figure = Figure(figsize=(3.6 * len(shown), 4 * len(rows)), layout="constrained")
    for row, (title, arms) in zip(figure.subplots(len(rows), len(shown), squeeze=False), rows.items(), strict=True):
        row[0].set_ylabel(title)
        for axes, errand in zip(row, shown, strict=True):
            _draw_errand(axes, errand, hazards, seed)
            for (arm, (episodes, trails, _)), colour in zip(arms.items(), COLOURS, strict=False):
                scored, (x, y, _) = scores(episodes), trails[errand.number]["feet"].T
                ending = next((text for name, text in ENDINGS.items() if scored[name][errand.number]), "stopped short")
                axes.plot(x, y, "-o", markevery=[-1], color=colour, linewidth=1.2, label=f"{arm}: {ending}", zorder=4)
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), fontsize=8, frameon=False)
    figure.savefig(path, dpi=90)


def _draw_errand(axes: Axes, errand: Errand, hazards: int, seed: int) -> None:
    route, scene = errand.episode.route(), with_hazards(errand, hazards, seed)
    draw_obstacles(axes, errand.scene.shapes, route[0, 2])
    for item in scene.items[~scene.items["harmless"]].view(np.recarray):
        x, y = item.centre[:2, None] + np.linspace(-0.45, 0.45, 46)
        axes.contourf(x, y, [[outside(item, a, b) for a in x] for b in y], [-9, 0], colors="tab:red", zorder=3)
    axes.plot(*route[:, :2].T, "--*", markevery=[-1], color="tab:green", label="intended", zorder=3)
    low, high = route[:, :2].min(axis=0), route[:, :2].max(axis=0)
    (left, bottom), (right, top) = (low + high) / 2 + np.c_[[-1, 1]] * ((high - low).max() / 2 + MARGIN)
    axes.set(xlim=(left, right), ylim=(bottom, top), frame_on=True)
