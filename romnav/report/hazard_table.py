"""The hazard benchmark's results as rows of text."""

from typing import Any

from tabulate import tabulate

from romnav.world.hazards import CLASSES

ARMS = {
    "oracle": "Oracle",
    "true_maps": "Student on true maps",
    "student": "Student",
    "elevation": "Elevation-only",
    "blanked": "Student, colour blanked",
    "walker": "Walker",
}
RATES = ("success", "progress", "falls", "exits", "timeouts")
HEADERS = ["Episodes", *(f"{name.capitalize()} %" for name in RATES), *(f"{name.capitalize()} %" for name in CLASSES)]


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"


def cells(rates: dict[str, Any]) -> list[str]:
    """Under HEADERS. A contact rate is per episode, and then per hazard reached."""
    contacts = (f"{percent(rates['contact'][name])} ({percent(rates['contact_per_hazard'][name])})" for name in CLASSES)
    return [str(rates["episodes"]), *(percent(rates[name]) for name in RATES), *contacts]


def terrains_table(summary: dict[str, Any]) -> str:
    """Of `hazards.summarise_level`."""
    rows = [[name, *cells(rates)] for name, rates in (summary["terrains"] | {"all": summary}).items()]
    table = tabulate(rows, ["Terrain", *HEADERS], "github", disable_numparse=True)
    return f"{table}\n\nContacts are per episode, and in brackets per hazard reached."
