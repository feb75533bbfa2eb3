"""Events go to a journal on disk before MLflow. So neither an outage nor a kill loses any, or leaves a run open."""

import json
import shutil
import sys
import time
import uuid
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from romnav.runs.courier import STORE, Courier, Event, server

PAUSE = 120.0  # s from a failed delivery to the next try, which may hold up training for seconds


def _outbox() -> Path:
    """What was meant to stay on this machine never goes to a server."""
    return STORE / "outbox" / ("server" if server() else "local")


class Journal:
    """One run's. Its process holds its lock for as long as it lives."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or _outbox() / f"{time.time_ns()}-{uuid.uuid4().hex}"
        self._lock, self._file = FileLock(self.folder / "lock", timeout=0), self.folder / "events.jsonl"
        self._lock.acquire()
        lines = self._file.read_bytes().split(b"\n")[:-1] if self._file.exists() else []  # the last may be cut short
        self._pending: list[Event] = list(map(json.loads, lines))
        self._courier, self._next_try, self.fault = Courier(self.folder), 0.0, ""

    def add(self, kind: str, **fields: Any) -> None:
        self._pending.append({"kind": kind, "time": int(time.time() * 1000), **fields})
        with self._file.open("a", encoding="utf-8") as file:
            file.write(json.dumps(self._pending[-1]) + "\n")
        if kind != "end" and time.monotonic() >= self._next_try:
            self._deliver()

    def close(self) -> bool:
        """Whether MLflow now has it all. A run that was never ended is taken to have been killed."""
        if self._pending and self._pending[-1]["kind"] != "end":
            self._pending.append({"kind": "end", "time": self._pending[-1]["time"], "status": "KILLED"})
        self._deliver()
        if not self._pending:
            shutil.rmtree(self.folder)
        self._lock.release()
        return not self._pending

    def _deliver(self) -> None:
        try:
            while self._pending:
                self._courier.deliver(self._pending[0])
                del self._pending[0]
        except Exception as error:  # each kind of store has its own, and none may stop a training
            if not self.fault:
                print(f"romnav: MLflow failed, so this run waits in {_outbox()}: {error}", file=sys.stderr)
            self._next_try, self.fault = time.monotonic() + PAUSE, repr(error)


def deliver_leftovers() -> tuple[int, int]:
    """Deliver the journals that no living process holds. Returns how many were delivered, and how many were not."""
    outcomes = []
    for file in sorted(_outbox().glob("*/events.jsonl")):
        try:
            outcomes.append(Journal(file.parent).close())
        except Timeout:
            continue
    return outcomes.count(True), outcomes.count(False)
