"""Learning curves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

Row = dict[str, float]  # one point of every learning curve, with its `iteration`
Log = Callable[[Row], None]


@dataclass
class Among:
    """Values to log, of the robots `chosen` or of all. They stay on their device until NumPy asks for them."""

    values: torch.Tensor
    chosen: torch.Tensor | None = None

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:
        return (self.values if self.chosen is None else self.values[self.chosen]).cpu().numpy()


def recent_means(curves: list[Row]) -> Row:
    """The mean of each curve over the last twentieth of a run, and the run's size."""
    recent = curves[-1 - len(curves) // 20 :]
    names = dict.fromkeys(name for row in recent for name in row)
    means = {name: float(np.mean([row[name] for row in recent if name in row])) for name in names}
    return means | {name: curves[-1][name] for name in ("iteration", "samples")}
