"""The arms of the waypoint benchmark, and their paired differences."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from romnav.core.tables import Columns
from romnav.evaluate.waypoint_scores import contrast_walks, summarise_walks
from romnav.evaluate.waypoints import Setup
from romnav.pose.localiser import POSES


class Arm(NamedTuple):
    """Its defaults are the headline's."""

    student: str = "student"  # or "elevation", which has no semantic branch
    plan: str = "replan"
    open_loop: bool = False
    perturbation: float = 1.0
    hazards: int = 5
    pose: str = "visual"

    def name(self) -> str:
        execution = "open_loop" if self.open_loop else f"{self.pose}_pose"
        return f"{self.student}-{self.plan}-{execution}-{self.perturbation:g}x-{self.hazards}"

    def setup(self, time_limit: float) -> Setup:
        replay, sources = self.plan == "replay", POSES[self.pose]
        return Setup(replay, self.open_loop, self.perturbation, self.hazards, sources, None, time_limit)


def arms_at(perturbations: Sequence[float]) -> list[Arm]:
    """Both students and both executions at each perturbation; and at the last, one change at a time."""
    last, cells = Arm(perturbation=perturbations[-1]), product(perturbations, ("student", "elevation"))
    closed = [Arm(student, perturbation=scale) for scale, student in cells]
    closed += [last._replace(plan="replay"), last._replace(hazards=10)]
    both = [arm._replace(open_loop=open_loop) for arm in closed for open_loop in (False, True)]
    return [*both, last._replace(pose="true"), last._replace(pose="legs")]


def summarise_arms(tables: dict[Arm, Columns]) -> dict[str, Any]:
    """Each arm by name. Under the same names, its lead over open loop, and over its twin with no semantic branch."""
    summary: dict[str, Any] = {"arms": {arm.name(): summarise_walks(table) for arm, table in tables.items()}}
    changes: dict[str, dict[str, Any]] = {"open_loop": {"open_loop": True}, "elevation": {"student": "elevation"}}
    for name, change in changes.items():
        summary[f"minus_{name}"] = {
            arm.name(): contrast_walks(table, tables[other])
            for arm, table in tables.items()
            if (other := arm._replace(**change)) != arm and other in tables
        }
    return summary
