"""Learning curves."""

from collections.abc import Callable

import numpy as np

Row = dict[str, float]  # one point of every learning curve, with its `iteration`
Log = Callable[[Row], None]


def recent_means(curves: list[Row]) -> Row:
    """The mean of each curve over the last twentieth of a run, and the run's size."""
    recent = curves[-1 - len(curves) // 20 :]
    names = dict.fromkeys(name for row in recent for name in row)
    means = {name: float(np.mean([row[name] for row in recent if name in row])) for name in names}
    return means | {name: curves[-1][name] for name in ("iteration", "samples")}
