"""The waypoint benchmark's metrics."""

from typing import Any

import numpy as np

from romnav.core.tables import Columns
from romnav.evaluate.statistics import differences, estimates
from romnav.evaluate.waypoints import Ending

_SHORTEST_WALK = 1.0  # m, below which drift per metre says nothing


def scores(episodes: Columns) -> Columns:
    """NaN marks an episode that a metric leaves out."""
    ending, distance, geodesic, path = (episodes[name] for name in ("ending", "final_distance", "geodesic", "path"))
    success, upright = (ending == Ending.STOPPED) & (distance <= episodes["radius"]), ending != Ending.FELL
    misses = episodes["missed_by"].T / np.where(episodes["waypoints"], episodes["waypoints"], np.nan)
    return {
        "safe_success": success & ~episodes["intruded"],
        "success": success,
        "spl": success * geodesic / np.maximum(path, geodesic).clip(1e-9),
        "collisions": episodes["collided"],
        "intrusions": episodes["intruded"],
        "falls": ~upright,
        "timeouts": ending == Ending.TIMED_OUT,
        "progress": (1 - distance / episodes["route"]).clip(0),
        "final_distance": distance,
        "t2g": np.where(success, episodes["seconds"], np.nan),
        "waypoint_error": misses[0],
        "heading_error": misses[1],
        "drift": episodes["pose_error"] / np.where(upright & (path > _SHORTEST_WALK), path, np.nan),
        "tracked": episodes["tracked"],
    }


def summarise_walks(episodes: Columns) -> dict[str, Any]:
    return estimates(scores(episodes))


def contrast_walks(first: Columns, second: Columns) -> dict[str, Any]:
    """`first` minus `second`, paired by episode."""
    return estimates(differences(scores(first), scores(second)))
