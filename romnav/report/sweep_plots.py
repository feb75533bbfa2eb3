"""Training success in each sweep: the mean over seeds, in a band from the lowest to the highest."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from romnav.core.tables import Columns

POINTS = 30  # on a curve; each is a mean over iterations


def plot_sweeps(path: Path, sweeps: dict[str, Any], curves: Columns) -> None:
    rows = max((len(sweeps) + 1) // 2, 1)
    figure = Figure(figsize=(13, 4 * rows), layout="constrained")
    for index, (name, sweep) in enumerate(sweeps.items()):
        axes = figure.add_subplot(rows, 2, index + 1, xlabel="million samples of the last training", ylabel="success")
        lines = []
        for arm in sweep["arms"]:
            chosen = (curves["sweep"] == name) & (curves["arm"] == arm)
            samples, success = (
                curves[column][chosen].reshape(sweep["seeds"], -1) for column in ("samples", "success/all")
            )
            parts = np.array_split(np.arange(samples.shape[1]), min(POINTS, samples.shape[1]))
            x = [samples[0, part].mean() / 1e6 for part in parts]
            y = np.ma.stack([np.ma.masked_invalid(success[:, part]).mean(axis=1) for part in parts])
            lines += axes.plot(x, y.mean(axis=1))
            axes.fill_between(x, y.min(axis=1), y.max(axis=1), color=lines[-1].get_color(), alpha=0.2)
        axes.set_title(sweep["title"], parse_math=False)
        for label in axes.legend(lines, sweep["arms"], frameon=False).get_texts():
            label.set_parse_math(False)
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=90)
