"""Run a policy through the three rooms, with the safety filter and without."""

from typing import Any

import numpy as np

from romnav.core.tables import Columns
from romnav.evaluate.benchmark import Benchmark
from romnav.evaluate.navigation import Conditions, MakeBody, run_episodes
from romnav.evaluate.outcomes import Outcomes
from romnav.evaluate.statistics import differences, estimates, scores
from romnav.navigation.policy import Policy

TIME_LIMIT = 45.0  # s
ARMS = {"filtered": True, "unfiltered": False}
RoomOutcomes = dict[str, dict[str, Outcomes]]  # by room, and then by arm


def run_rooms(
    rooms: dict[str, Benchmark], make_body: MakeBody, policy: Policy, seed: int, time_limit: float = TIME_LIMIT
) -> RoomOutcomes:
    return {
        name: {
            arm: run_episodes(room, make_body, policy, seed, f"{name}, {arm}", Conditions(filtered, time_limit))
            for arm, filtered in ARMS.items()
        }
        for name, room in rooms.items()
    }


def _room_scores(episodes: Columns) -> Columns:
    parts = scores(episodes)
    return {name: parts[name] for name in ("success", "collisions", "t2g", "falls")}


def summarise_rooms(outcomes: RoomOutcomes) -> dict[str, dict[str, Any]]:
    """For each room, both arms, and `difference`: filtered minus unfiltered, paired by episode."""
    summary = {}
    for room, arms in outcomes.items():
        parts = {arm: _room_scores(arms[arm].episodes) for arm in ARMS}
        parts["difference"] = differences(parts["filtered"], parts["unfiltered"])
        summary[room] = {arm: estimates(columns) for arm, columns in parts.items()}
        summary[room]["filtered"]["lowest_barrier"] = float(
            np.nanmin(np.concatenate(arms["filtered"].routes)["barrier"])
        )
    return summary
