"""The navigation reward's terms. Each is per step; `NavigationRewards` holds the weights."""

from typing import Any

import numpy as np

from romnav.core.jit import helper
from romnav.navigation.settings import NavigationRewards
from romnav.world.footing import CELL

LONGEST_STRIDE = 1.0  # of the guide field in one step; more is a jump between nodes, not progress
TERMS = np.dtype([(name, "f4") for name in NavigationRewards.model_fields], align=True)


@helper
def add_terms(terms: Any, cost_before: float, facts: Any, pose: Any, journey: Any, arrived: bool) -> None:
    """Add one step's. `facts` are the MAP_FACTS after it."""
    if not pose.fallen:
        terms.progress += min(max(cost_before - facts.cost_to_go, -LONGEST_STRIDE), LONGEST_STRIDE)
    terms.arrival += arrived
    terms.time += 1
    terms.retracing += journey.retracing
    terms.near_edge += facts.clearance < CELL / 2
    terms.collision += pose.collided
    terms.fall += pose.fallen
    terms.command_change += journey.command_change
