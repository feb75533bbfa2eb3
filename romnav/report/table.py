"""Results as rows of text."""

from typing import Any

from tabulate import tabulate

ARMS = {
    "expert_cyl": "Expert (cyl)",
    "expert_hum": "Expert (hum)",
    "rom_cyl": "RoM (cyl)",
    "rom_hum": "RoM (hum)",
    "rom_nav": "RoM-Nav",
}
FILTERED_ARMS = {
    "rom_nav_filtered": "RoM-Nav, filtered",
    "over_walker": "Over the walker",
    "over_student": "Over the student",
}
GROUPS = {"all": "all", "same_level": "same level", "cross_level": "cross level"}
COLUMNS = {  # title, factor, decimals
    "sr45": ("SR@45 %", 100, 1),
    "sr120": ("SR@120 %", 100, 1),
    "t2g": ("T2G s", 1, 1),
    "spl": ("SPL", 1, 3),
    "stopping_error": ("Stop m", 1, 2),
    "falls": ("Falls %", 100, 1),
    "timeouts": ("Timeouts %", 100, 1),
    "collisions": ("Collisions %", 100, 1),
    "success": ("Success %", 100, 1),
    "stuck": ("Stuck %", 100, 1),
    "no_stairs": ("Never on the goal's level %", 100, 1),
    "lost": ("Lost after reaching it %", 100, 1),
    "safe_success": ("Safe success %", 100, 1),
    "touches": ("Touches %", 100, 1),
    "intrusions": ("Intrusions %", 100, 1),
    "progress": ("Progress %", 100, 1),
    "final_distance": ("Final distance m", 1, 2),
    "waypoint_error": ("Waypoint error m", 1, 3),
    "drift": ("Drift cm/m", 100, 2),
}
MAIN_METRICS = ("sr45", "sr120", "t2g", "spl", "stopping_error", "falls", "timeouts", "collisions")
ROOM_METRICS = ("success", "collisions", "falls", "t2g")
HAZARD_METRICS = ("safe_success", "touches")
WALK_METRICS = (
    "safe_success",
    "success",
    "spl",
    "collisions",
    "intrusions",
    "falls",
    "progress",
    "final_distance",
    "waypoint_error",
    "drift",
)
CAUSES = ("falls", "stuck", "no_stairs", "lost")  # of failure; every failure has one


def cell(summary: dict[str, Any], metric: str, with_interval: bool = False) -> str:
    _, factor, decimals = COLUMNS[metric]
    if summary[metric] is None:
        return "–"
    text = f"{summary[metric] * factor:.{decimals}f}"
    if with_interval and (interval := summary["intervals"][metric]):
        text += " [" + ", ".join(f"{end * factor:.{decimals}f}" for end in interval) + "]"
    return text


def markdown_table(arms: dict[str, dict[str, Any]]) -> str:
    """`arms` maps an arm's name to its `statistics.summarise`."""
    metrics = [name for name in (*HAZARD_METRICS, *MAIN_METRICS) if all(name in arm["all"] for arm in arms.values())]
    rows = [
        [
            (ARMS | FILTERED_ARMS).get(arm, arm),
            title,
            summary[group]["episodes"],
            *(cell(summary[group], metric) for metric in metrics),
        ]
        for arm, summary in arms.items()
        for group, title in GROUPS.items()
    ]
    headers = ["Arm", "Goals", "Episodes", *(COLUMNS[metric][0] for metric in metrics)]
    return tabulate(rows, headers, "github", disable_numparse=True)


def walks_table(arms: dict[str, dict[str, Any]]) -> str:
    """`arms` maps an arm's name to its `summarise_walks`."""
    rows = [[arm, row["episodes"], *(cell(row, metric) for metric in WALK_METRICS)] for arm, row in arms.items()]
    headers = ["Arm", "Episodes", *(COLUMNS[metric][0] for metric in WALK_METRICS)]
    return tabulate(rows, headers, "github", disable_numparse=True)


def rooms_table(rooms: dict[str, dict[str, Any]]) -> str:
    """Of `safety.summarise_rooms`."""
    rows = [
        [room, arm, arms[arm]["episodes"], *(cell(arms[arm], metric) for metric in ROOM_METRICS)]
        for room, arms in rooms.items()
        for arm in ("unfiltered", "filtered")
    ]
    headers = ["Room", "Arm", "Episodes", *(COLUMNS[metric][0] for metric in ROOM_METRICS)]
    return tabulate(rows, headers, "github", disable_numparse=True)
