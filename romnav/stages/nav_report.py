"""Put the results, the plots and a video on one page."""

import json

from romnav.core.tables import read_csv, read_table
from romnav.evaluate.benchmark import read_benchmark
from romnav.evaluate.footage import read_footage
from romnav.evaluate.outcomes import read_outcomes
from romnav.report.page import write_page
from romnav.report.plots import plot_curves, plot_examples, plot_routes
from romnav.report.settings import ReportSettings
from romnav.report.table import ARMS, markdown_table
from romnav.report.video import write_video
from romnav.stages.stage import Metrics, Stage


def run(stage: Stage, nav_report: ReportSettings) -> Metrics:
    data, out = stage.data, stage.out
    metrics = {
        name: json.loads((data / name / "metrics.json").read_bytes()) for name in ("walker", "encoders", "evaluate")
    }
    benchmark = read_benchmark(data / "tiles/benchmark")
    outcomes = {
        title: read_outcomes(data / f"evaluate/episodes/{arm}.parquet")
        for arm, title in ARMS.items()
        if "expert" not in arm
    }
    plot_routes(out / "routes.png", benchmark, outcomes, nav_report.routes)
    plot_curves(out / "curves.png", {name: read_csv(data / name / "curves.csv") for name in ("rom", "kickstart")})
    examples = {
        name: read_table(data / f"encoders/{name}-examples.parquet", "decoded examples")[0]
        for name in metrics["encoders"]
    }
    plot_examples(out / "encoders.png", examples)
    footage = read_footage(data / "evaluate/footage.parquet")
    write_video(out / "video.mp4", out / "still.png", benchmark, footage, nav_report.video_height)

    pictures = [
        *(out / f"{name}.png" for name in ("routes", "curves", "encoders")),
        *sorted((data / "tiles").glob("*.png")),
    ]
    write_page(out / "index.html", "navigation.html", [out / "video.mp4", *pictures], footage=footage, **metrics)
    print(markdown_table(metrics["evaluate"]["arms"]), f"\nThe report is {out / 'index.html'}", sep="\n")
    return {arm: {group: row[group]["sr120"] for group in row} for arm, row in metrics["evaluate"]["arms"].items()}
