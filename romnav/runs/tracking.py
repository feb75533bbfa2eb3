"""One MLflow run for each stage, and a family of runs for each sweep."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from romnav.core.files import fingerprint
from romnav.runs.outbox import Journal, deliver_leftovers
from romnav.runs.record import current_commit

Child = tuple[str, dict[str, str], Mapping[str, Any], Sequence[Mapping[str, Any]]]  # name, tags, params, metric rows
LARGEST_ARTIFACT = 64 * 2**20  # bytes, which admits a bundle; data sets stay with DVC


def flattened(values: Mapping[str, Any], separator: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        inner = flattened(value, separator) if isinstance(value, Mapping) else {None: value}
        flat |= {key if name is None else key + separator + name: leaf for name, leaf in inner.items()}
    return flat


def _numbers_and_step(values: Mapping[str, Any]) -> tuple[dict[str, float], int]:
    """MLflow allows few characters in a name, and users name their arms."""
    flat = flattened(values, "/").items()
    numbers = {re.sub(r"[^\w /-]", "_", name)[:250]: value for name, value in flat if isinstance(value, int | float)}
    return numbers, int(numbers.pop("iteration", 0))


class Run:
    def __init__(self, journal: Journal) -> None:
        commit, edited = current_commit()
        self._journal, self._logged = journal, set[str]()
        self._tags = {"mlflow.source.git.commit": commit, "uncommitted_changes": str(edited)} if commit else {}

    def log(self, values: Mapping[str, Any]) -> None:
        """Numbers, however nested, at the step `values["iteration"]` if there is one."""
        row = _numbers_and_step(values)
        if (key := fingerprint([json.dumps(row)])) not in self._logged:  # a worker that resumes repeats its curves
            self._logged.add(key)
            self._journal.add("rows", rows=[row])

    def attach(self, folder: Path) -> None:
        (copies := self._journal.folder / "files").mkdir(exist_ok=True)
        for file in sorted(folder.iterdir()):
            if file.is_file() and file.stat().st_size <= LARGEST_ARTIFACT:
                shutil.copy(file, copies)
                self._journal.add("file", name=file.name)

    def log_family(self, name: str, tags: dict[str, str], params: Mapping[str, Any], children: Sequence[Child]) -> None:
        """A finished run with finished children, beside this one. The same family is never logged twice."""
        members = [
            self.described(child, tags | own_tags, own_params) | {"rows": list(map(_numbers_and_step, rows))}
            for child, own_tags, own_params, rows in children
        ]
        key = fingerprint([repr((name, tags, params, children))])
        self._journal.add("family", key=key, parent=self.described(name, tags, params), children=members)

    def described(self, name: str, tags: dict[str, str], params: Mapping[str, Any]) -> dict[str, Any]:
        texts = {key: str(value) for key, value in flattened(params, ".").items()}
        return {"name": name, "tags": tags | self._tags, "params": texts}


@contextmanager
def tracked(experiment: str, name: str, params: Mapping[str, Any]) -> Iterator[Run]:
    deliver_leftovers()
    journal, status = Journal(), "KILLED"
    run = Run(journal)
    try:
        journal.add("start", experiment=experiment, **run.described(name, {"stage": name}, params))
        yield run
        status = "FINISHED"
    except Exception:
        status = "FAILED"
        raise
    finally:
        journal.add("end", status=status)
        journal.close()
