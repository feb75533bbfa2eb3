"""A worker's copy of the files that its task needs, and the way back for those that it makes."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ray

from romnav.core.files import atomic

PERIOD = 2.0  # s between looks for new files


def _files_in(path: Path) -> list[Path]:
    """Those that are still being written have names that start with a dot."""
    return [path] if path.is_file() else sorted(file for file in path.rglob("[!.]*") if file.is_file())


@ray.remote(num_cpus=0)
class Depot:
    """It lives on the driver's node, in the project's folder. It also holds the workers' messages for the driver."""

    def __init__(self, project: Path) -> None:
        self._project, self._messages = project, list[tuple[Any, ...]]()

    def locate(self, paths: Sequence[Path]) -> tuple[str, Path, list[Path]]:
        """Its node, the project's folder there, and the files at `paths`."""
        files = [file.relative_to(self._project) for path in paths for file in _files_in(self._project / path)]
        return ray.get_runtime_context().get_node_id(), self._project, files

    def read(self, file: Path) -> bytes:
        return (self._project / file).read_bytes()

    def write(self, file: Path, content: bytes) -> None:
        with atomic(self._project / file) as temporary:
            temporary.write_bytes(content)

    def post(self, *message: Any) -> None:
        self._messages.append(message)

    def collect(self) -> list[tuple[Any, ...]]:
        messages, self._messages = self._messages, []
        return messages


@contextlib.contextmanager
def replica(depot: Any, reads: Sequence[Path], writes: Sequence[Path]) -> Iterator[None]:
    """Work in a new folder that holds `reads`. What appears in `writes` goes to the depot, checkpoints included."""
    with TemporaryDirectory(prefix="romnav-") as folder, contextlib.chdir(folder):
        node, project, files = ray.get(depot.locate.remote(reads))
        for file in dict.fromkeys(files):
            file.parent.mkdir(parents=True, exist_ok=True)
            if node == ray.get_runtime_context().get_node_id():
                file.symlink_to(project / file)  # an atomic write replaces the link, and not its target
            else:
                file.write_bytes(ray.get(depot.read.remote(file)))
        sent = _versions(writes)

        def send() -> None:
            for file, version in _versions(writes).items():
                if sent.get(file) != version:
                    ray.get(depot.write.remote(file, file.read_bytes()))
                    sent[file] = version

        with _repeating(send):
            yield
        send()


def _versions(folders: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    stats = {file: file.lstat() for folder in folders for file in _files_in(folder)}
    return {file: (stat.st_ino, stat.st_mtime_ns) for file, stat in stats.items()}


@contextlib.contextmanager
def _repeating(action: Callable[[], None]) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(PERIOD):
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
