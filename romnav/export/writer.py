"""Write a bundle."""

import hashlib
import json
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

from romnav.core.errors import RomnavError
from romnav.core.files import file_digest, stamp, write_json
from romnav.deploy.bundle import HOLDS, MANIFEST
from romnav.export.graphs import as_onnx, navigation_graph, student_graphs, walker_graph
from romnav.export.manifest import describe
from romnav.locomotion.walker import load_walker
from romnav.navigation.policy import load_policy
from romnav.semantic.student import load_student

README = Path(__file__).with_name("bundle.md")


def write_bundle(
    folder: Path, policy: Path, walker: Path, student: Path | None, backbone: str | None = None
) -> dict[str, Any]:
    """From the policies' files, into a new or empty folder. Returns their hashes, and the networks' sizes."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RomnavError(f"a bundle needs a new or empty folder, not {folder}")
    driver, legs, stepper = (
        load_policy(policy),
        load_walker(walker),
        load_student(student, backbone) if student else None,
    )
    driver.require_walker(walker)
    if stepper and stepper.senses.true_maps:
        raise RomnavError(f"{student} walks on the simulator's maps, which a robot lacks")
    graphs = {"navigation": navigation_graph(driver), "walker": walker_graph(legs)} | (
        student_graphs(stepper) if stepper else {}
    )
    networks = {name: as_onnx(graph) for name, graph in graphs.items()}
    files = {"policy": policy, "walker": walker, "student": student}
    facts = {
        "romnav": version("romnav"),
        "made_from": {name: file_digest(file) for name, file in files.items() if file},
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in networks.items()},
        **describe(driver, legs, stepper),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in networks.items():
        (folder / f"{name}.onnx").write_bytes(content)
    shutil.copyfile(README, folder / "README.md")
    write_json(folder / MANIFEST, json.loads(stamp(HOLDS, facts)))  # last, since without it nothing loads
    return {"made_from": facts["made_from"], "bytes": {name: len(content) for name, content in networks.items()}}
