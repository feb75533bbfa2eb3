"""A report as one HTML file, with its pictures and video inside."""

import base64
import mimetypes
from pathlib import Path
from typing import Any

import jinja2

from romnav.core.files import atomic
from romnav.report.table import ARMS, CAUSES, COLUMNS, GROUPS, HAZARD_METRICS, MAIN_METRICS, WALK_METRICS, cell

# Table II of Compton et al. (2026): SR@45, SR@120, T2G and SPL.
PAPER = {
    "RoM (cyl)": (84.1, 93.6, 25.6, 0.776),
    "RoM (hum)": (74.2, 88.1, 29.8, 0.713),
    "RoM-Nav": (82.3, 92.8, 28.8, 0.769),
}


def _embedded(file: Path) -> str:
    return f"data:{mimetypes.guess_type(file)[0]};base64,{base64.b64encode(file.read_bytes()).decode()}"


def write_page(path: Path, template: str, files: list[Path], **results: Any) -> None:
    """The template finds each of `files` by its stem."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("romnav.report"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["zip"] = zip
    page = environment.get_template(template).render(
        **results,
        files={file.stem: _embedded(file) for file in files},
        arms=ARMS,
        groups=GROUPS,
        columns=COLUMNS,
        main_metrics=MAIN_METRICS,
        hazard_metrics=HAZARD_METRICS,
        walk_metrics=WALK_METRICS,
        causes=CAUSES,
        cell=cell,
        paper=PAPER,
    )
    with atomic(path) as temporary:
        temporary.write_text(page, encoding="utf-8")
