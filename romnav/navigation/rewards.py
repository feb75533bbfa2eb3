"""The navigation reward's terms. Each is per step; `NavigationRewards` holds the weights."""

import numpy as np

from romnav.world.footing import CELL

LONGEST_STRIDE = 1.0  # of the guide field in one step; more is a jump between nodes, not progress


def reward_terms(
    before: np.ndarray,
    after: np.ndarray,
    poses: np.ndarray,
    command_change: np.ndarray,
    arrived: np.ndarray,
    retracing: np.ndarray,
) -> dict[str, np.ndarray]:
    """`before` and `after` are MAP_FACTS around the step."""
    return {
        "progress": (before["cost_to_go"] - after["cost_to_go"]).clip(-LONGEST_STRIDE, LONGEST_STRIDE)
        * ~poses["fallen"],
        "arrival": arrived,
        "time": np.ones(len(poses)),
        "retracing": retracing,
        "near_edge": after["clearance"] < CELL / 2,
        "collision": poses["collided"],
        "fall": poses["fallen"],
        "command_change": np.square(command_change).sum(axis=1),
    }
