"""Put the hazard benchmark and its sweeps on one page, with pictures and a video."""

import json

from romnav.core.tables import read_csv
from romnav.evaluate.hazards import Trial
from romnav.evaluate.settings import HazardSettings
from romnav.report import hazard_table
from romnav.report.hazard_pictures import draw_attention, draw_layers
from romnav.report.hazard_video import record, write_comparison
from romnav.report.page import write_page
from romnav.report.settings import HazardReportSettings
from romnav.report.sweep_plots import plot_sweeps
from romnav.semantic.student import load_student
from romnav.stages.stage import Metrics, Stage
from romnav.world.corridors import TERRAINS


def run(stage: Stage, hazards: HazardSettings, hazard_report: HazardReportSettings) -> Metrics:
    data, out = stage.data, stage.out
    results, sweeps = (json.loads((data / name / "metrics.json").read_bytes()) for name in ("hazards", "hazard_sweeps"))
    trials = [Trial(terrain, max(hazards.levels), 0) for terrain in TERRAINS]  # the benchmark's first, however they end
    students = {arm: load_student(data / f"students/{arm}.safetensors") for arm in ("student", "elevation")}
    takes = {hazard_table.ARMS[arm]: record(student, trials, hazards) for arm, student in students.items()}
    write_comparison(out / "video.mp4", takes, trials, hazards.seed, hazard_report.video_height)
    take = takes["Student"]
    glimpses = [(take.colours[frame, trial], take.recalled[trial]) for trial, frame in enumerate(take.telling)]
    draw_attention(out / "attention.png", students["student"], glimpses)
    draw_layers(out / "layers.png")
    plot_sweeps(out / "sweeps.png", sweeps, read_csv(data / "hazard_sweeps/curves.csv", texts=("sweep", "arm")))
    files = [out / name for name in ("video.mp4", "attention.png", "layers.png", "sweeps.png")]
    write_page(out / "index.html", "hazards.html", files, results=results, sweeps=sweeps, table=hazard_table)
    print(f"The report is {out / 'index.html'}")
    return {
        arm: {scale: levels["all"]["success"] for scale, levels in results[arm].items()} for arm in hazard_table.ARMS
    }
