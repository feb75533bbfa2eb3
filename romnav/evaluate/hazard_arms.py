"""The arms of the hazard benchmark, and their results side by side."""

from pathlib import Path
from typing import Any

import numpy as np

from romnav.core.tables import Columns
from romnav.evaluate.hazards import chosen, rates, summarise_level
from romnav.locomotion.walker import Walker, load_walker
from romnav.semantic.policy import Stepper, load_teacher
from romnav.semantic.student import load_student
from romnav.world.hazards import CLASSES

MAIN_ARMS = ("oracle", "elevation", "student")
SHIPPED_AS = {"oracle": "robust_teacher", "blanked": "student"}  # the others' files have their own names


def load_arm(arm: str, file: Path, backbone: str | None = None) -> Stepper | Walker:
    if arm in ("walker", "oracle"):
        return load_walker(file) if arm == "walker" else load_teacher(file)
    student = load_student(file, backbone)
    student.blanked = arm == "blanked"
    return student


def closed(oracle: float | None, elevation: float | None, student: float | None) -> float | None:
    """The share of the gap in contacts, from Elevation-only to the oracle, that the student closes."""
    if oracle is None or elevation is None or student is None or elevation <= oracle:
        return None
    return (elevation - student) / (elevation - oracle)


def _gaps_closed(arms: dict[str, Columns], **where: Any) -> dict[str, dict[str, float | None]]:
    found = [rates(chosen(arms[arm], **where)) for arm in MAIN_ARMS]
    return {
        measure: {name: closed(*(arm[measure][name] for arm in found)) for name in CLASSES}
        for measure in ("contact", "contact_per_hazard")
    }


def summarise_arms(arms: dict[str, Columns]) -> dict[str, Any]:
    """By arm, perturbation and level. `all` pools the levels, and `closed` stands beside the arms."""
    summary: dict[str, Any] = {}
    for arm, episodes in arms.items():
        for scale in np.unique(episodes["perturbation"]):
            some = chosen(episodes, perturbation=scale)
            levels: dict[str, dict[str, int]] = {
                f"L{level}": {"level": level} for level in np.unique(some["level"])
            } | {"all": {}}
            summary.setdefault(arm, {})[f"{scale:g}"] = {
                name: summarise_level(chosen(some, perturbation=scale, **where)) for name, where in levels.items()
            }
            if arm == "student":
                summary.setdefault("closed", {})[f"{scale:g}"] = {
                    name: _gaps_closed(arms, perturbation=scale, **where)
                    | {
                        "terrains": {
                            kind: _gaps_closed(arms, perturbation=scale, terrain=kind, **where)
                            for kind in np.unique(some["terrain"])
                        }
                    }
                    for name, where in levels.items()
                }
    return summary
