"""Put the results of the safety filter, the waypoints, the robustness suites and the sweeps on one page."""

import json

from romnav.core.tables import read_csv
from romnav.report.page import write_page
from romnav.report.sweep_plots import plot_sweeps
from romnav.stages.stage import Metrics, Stage

STUDIES = ("safety", "strewn", "waypoints", "robustness", "sweeps")


def run(stage: Stage) -> Metrics:
    data, out = stage.data, stage.out
    metrics = {name: json.loads((data / name / "metrics.json").read_bytes()) for name in STUDIES}
    plot_sweeps(out / "sweeps.png", metrics["sweeps"], read_csv(data / "sweeps/curves.csv", texts=("sweep", "arm")))
    pictures = [data / "safety/rooms.png", data / "waypoints/routes.png", out / "sweeps.png"]
    write_page(out / "index.html", "studies.html", pictures, **metrics)
    print(f"The report is {out / 'index.html'}")
    return {
        name: {arm: row["verdict"] for arm, row in sweep["arms"].items() if row["verdict"]}
        for name, sweep in metrics["sweeps"].items()
    }
