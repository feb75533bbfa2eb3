"""A sweep's results over its seeds: each arm's metrics, and the reference's lead over it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from romnav.core.tables import Columns
from romnav.evaluate.statistics import by_group, differences, estimate
from romnav.sweeps.definition import Sweep, Trial

IMPROVING = 0.01  # of training success, from the last fifth but one of a run to the last


class Yardstick(NamedTuple):
    """How a study's episodes are judged."""

    read: Callable[[Path], Columns]
    scores: Callable[[Columns], Columns]  # each episode's part in each metric
    groups: Callable[[Columns], Columns]  # which episodes belong to each
    finding: tuple[str, str]  # the group and the metric that a paper's finding is about


class Result(NamedTuple):
    trial: Trial
    curves: Columns  # of its last training
    episodes: Columns


def over_seeds(values: np.ndarray) -> tuple[float | None, list[float] | None]:
    """The mean of [episodes, seeds], and a 95% interval that adds the spread of the seeds to that of the episodes."""
    kept = np.ma.masked_invalid(np.float64(values))
    (mean, by_seed), (_, by_episode) = (estimate(kept.mean(axis=axis).compressed()) for axis in (0, 1))
    if mean is None or not (by_seed and by_episode):
        return mean, None
    reach = float(np.hypot(np.ptp(by_seed), np.ptp(by_episode)) / 2)
    return mean, [mean - reach, mean + reach]


def verdict(finding: str | None, lead: list[float] | None) -> str | None:
    """Whether the interval of the reference's lead bears out a paper's finding."""
    if finding is None:
        return None
    if lead is None:
        return "not tested: too few seeds or episodes"
    found = "worse" if lead[0] > 0 else "better" if lead[1] < 0 else "equal"
    if found == "equal":
        return "consistent: no difference shown" if finding == "equal" else "does not reproduce: no difference shown"
    return "reproduces" if found == finding else f"does not reproduce: this arm is {found}"


def is_improving(curves: list[Columns]) -> bool:
    if not all("success/all" in run for run in curves):  # no episode ended in training
        return False
    fifths = [np.array_split(run["success/all"], 5)[-2:] for run in curves]
    means = [(estimate(earlier)[0], estimate(last)[0]) for earlier, last in fifths]
    gains = [last - earlier for earlier, last in means if earlier is not None and last is not None]
    return bool(gains and np.mean(gains) > IMPROVING)


def summarise_sweep(sweep: Sweep, results: list[Result], yardstick: Yardstick) -> dict[str, Any]:
    members, arms, reference = yardstick.groups(results[0].episodes), {}, Columns()
    for name, arm in sweep.arms.items():
        own = [result for result in results if result.trial.name == name]
        scores = [yardstick.scores(run.episodes) for run in own]
        values = {metric: np.array([run[metric] for run in scores], float).T for metric in scores[0]}
        reference = reference or values
        lead = by_group(differences(reference, values), members, over_seeds)
        arms[name] = {
            **by_group(values, members, over_seeds),
            "lead": lead,
            "verdict": verdict(arm.finding, lead[yardstick.finding[0]]["intervals"][yardstick.finding[1]]),
            "still_improving": is_improving([run.curves for run in own]),
            "seconds_per_iteration": float(
                np.mean([run.curves["time/rollout"] + run.curves["time/update"] for run in own])
            ),
            "samples": int(own[0].curves["samples"][-1]),
            "paper": arm.paper,
            "paper_lead": arm.paper_lead,
        }
    return {"title": sweep.title, "seeds": len(own), "episodes": len(members["all"]), "arms": arms}
