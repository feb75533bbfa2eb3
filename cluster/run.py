"""Run the pipeline on a Ray cluster: `ray submit cluster/gpu.yaml cluster/run.py --start -- --profile paper`.

It runs on the head, in any Python. Ray drops the quotes around arguments, so none may hold a space.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path.home() / "romnav"
FRESH = 30  # s from the end of `--start` to the upload of this script


def require_fresh_code() -> None:
    """Only `--start` uploads the project. It leaves a mark, which serves one run."""
    mark = PROJECT / ".started"
    if not mark.exists() or Path(__file__).stat().st_ctime - mark.stat().st_mtime > FRESH:
        sys.exit(
            "romnav: give `ray submit` its --start option; without it, Ray would run the code of an earlier upload"
        )
    mark.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", help="run only these, and what they need")
    parser.add_argument("--profile", default="quick")
    parser.add_argument("--tracking-uri", help="an MLflow server, in place of the store on the head")
    parser.add_argument("--push", action="store_true", help="afterwards, push the data to the remote in .dvc/config")
    options = parser.parse_args()
    require_fresh_code()
    pipeline = "dvc.yaml" if options.profile == "quick" else f"pipelines/{options.profile}/dvc.yaml"
    if not (PROJECT / pipeline).exists():
        sys.exit(f"romnav: there is no profile {options.profile!r} in pipelines/")
    targets = [f"{pipeline}:{stage}" for stage in options.stages] or [pipeline]

    os.environ.update(RAY_ADDRESS="auto", RAY_AUTH_MODE="token", ROMNAV_VENV="venv")
    del os.environ["OMP_NUM_THREADS"]  # `ray submit` sets it to 1
    if options.tracking_uri:
        os.environ["MLFLOW_TRACKING_URI"] = options.tracking_uri
    commands = [["config", "--local", "core.no_scm", "true"], ["repro", *targets]]
    for command in commands + [["push", "--with-deps", *targets]] * options.push:
        if status := subprocess.run([PROJECT / "venv/bin/dvc", *command], cwd=PROJECT).returncode:
            sys.exit(status)


if __name__ == "__main__":
    main()
