"""The commands of a replay, as a table and a plot."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from romnav.core.tables import write_csv
from romnav.deploy.navigator import MOVING
from romnav.deploy.ros.relay import Decision

COLUMNS = "time", "forward", "left", "turn", "status", "x", "y", "z"


def write_commands(folder: Path, decisions: Sequence[Decision]) -> dict[str, int]:
    """Returns how often each status came."""
    rows = [(time, *velocity, status, *position) for time, (velocity, status), position, _ in decisions]
    write_csv(folder / "commands.csv", [dict(zip(COLUMNS, row, strict=True)) for row in rows])
    times, commands, positions, goals = zip(*decisions, strict=True)
    seconds, (velocities, statuses) = np.subtract(times, times[0]), map(np.array, zip(*commands, strict=True))

    figure = Figure(figsize=(12, 4), layout="constrained")
    plan, chart = figure.subplots(1, 2, width_ratios=(1, 2))
    plan.plot(*np.transpose(positions)[:2], label="recorded route")
    plan.plot(*np.transpose(goals)[:2], "*", color="gold", markeredgecolor="k", markersize=15, label="goal")
    plan.set(xlabel="x, m", ylabel="y, m", aspect="equal", adjustable="datalim")
    chart.plot(seconds, velocities, drawstyle="steps-post", label=["forward, m/s", "left, m/s", "turn, rad/s"])
    for status in sorted(set(statuses) - {MOVING}):
        chart.plot(seconds[statuses == status], velocities[statuses == status, 0], "o", markersize=4, label=status)
    chart.set(xlabel="s")
    plan.legend()
    chart.legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(folder / "commands.png", dpi=110)
    return dict(Counter(statuses.tolist()))
