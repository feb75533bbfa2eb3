"""Means, 95% intervals and paired contrasts from a table of episodes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from romnav.core.tables import Columns
from romnav.world.scene import LEVEL


def scores(episodes: Columns) -> Columns:
    """Each episode's part in each metric. NaN marks an episode that a metric leaves out."""
    success, geodesic = episodes["success"], episodes["geodesic"]
    wandered = ~success & ~episodes["fell"] & ~episodes["stuck"]
    touched = episodes.get("touched")  # only among hazards
    return {
        **({} if touched is None else {"safe_success": success & ~touched, "touches": touched}),
        "success": success,
        "sr45": success & (episodes["time"] <= 45),
        "sr120": success & (episodes["time"] <= 120),
        "t2g": np.where(success, episodes["time"], np.nan),
        "spl": success * geodesic / np.maximum(episodes["path"], geodesic),
        "stopping_error": np.where(success, episodes["final_distance"], np.nan),
        "falls": episodes["fell"],
        "timeouts": ~success & ~episodes["fell"],
        "stuck": episodes["stuck"],
        "no_stairs": wandered & ~episodes["reached_level"],
        "lost": wandered & episodes["reached_level"],
        "collisions": episodes["collided"],
        "mean_geodesic": geodesic,
    }


def groups(episodes: Columns) -> Columns:
    cross_level = np.abs(episodes["climb"]) > LEVEL
    return {"all": np.ones_like(cross_level), "same_level": ~cross_level, "cross_level": cross_level}


def estimate(values: np.ndarray) -> tuple[float | None, list[float] | None]:
    """The mean and its interval: Wilson's for rates, and Student's otherwise. None where undefined."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return (float(values[0]) if len(values) else None), None
    mean = float(values.mean())
    if values.dtype == bool:
        return mean, list(map(float, stats.binomtest(values.sum(), len(values)).proportion_ci(method="wilson")))
    reach = float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
    return mean, [mean - reach, mean + reach]


def estimates(values: Columns, method: Callable[[np.ndarray], Any] = estimate) -> dict[str, Any]:
    """The number of `episodes`, each column's mean, and their `intervals`."""
    found = {name: method(column) for name, column in values.items()}
    return {
        "episodes": len(next(iter(values.values()))),
        **{name: mean for name, (mean, _) in found.items()},
        "intervals": {name: interval for name, (_, interval) in found.items()},
    }


def by_group(
    values: Columns, members: Columns, method: Callable[[np.ndarray], Any] = estimate
) -> dict[str, dict[str, Any]]:
    return {
        group: estimates({name: column[chosen] for name, column in values.items()}, method)
        for group, chosen in members.items()
    }


def summarise(episodes: Columns) -> dict[str, dict[str, Any]]:
    return by_group(scores(episodes), groups(episodes))


def differences(first: Columns, second: Columns) -> Columns:
    """Of two arms' scores, paired by episode."""
    return {name: np.float64(ours) - second[name] for name, ours in first.items()}


def contrast(first: Columns, second: Columns) -> dict[str, dict[str, Any]]:
    """`first` minus `second`, paired by episode."""
    return by_group(differences(scores(first), scores(second)), groups(first))
