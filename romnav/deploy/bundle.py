"""A bundle: a folder of ONNX networks, and a manifest of the facts that a robot needs beside them."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from romnav.core.errors import RomnavError
from romnav.core.files import read_stamp

HOLDS, MANIFEST = "a bundle", "bundle.json"
LARGEST_MANIFEST, LARGEST_NETWORK = 2**20, 2**30  # bytes


def layout_of(record: np.dtype) -> list[Any]:
    """Its fields' names, types and shapes, as JSON has them."""
    return list(json.loads(json.dumps(record.descr)))


class Network:
    """On one thread."""

    def __init__(self, content: bytes) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime  # it reads the variable on import

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4  # errors are raised, and need no log
        self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return list(self._session.run(None, dict(zip(self._inputs, inputs, strict=True))))


class Bundle:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder, self._networks = Path(folder), dict[str, Network]()
        with self.checking():
            self.facts = read_stamp(self.folder / MANIFEST, self._read(MANIFEST, LARGEST_MANIFEST), HOLDS)

    def network(self, name: str) -> Network:
        if name not in self._networks:
            content = self._read(f"{name}.onnx", LARGEST_NETWORK)
            if hashlib.sha256(content).hexdigest() != self.facts["sha256"][name]:
                raise RomnavError(f"{self.folder / name}.onnx is damaged, or belongs to another bundle")
            self._networks[name] = Network(content)
        return self._networks[name]

    def section(self, name: str, seen: np.dtype) -> dict[str, Any]:
        """The facts of a policy, once it is known to observe `seen`."""
        if name not in self.facts:
            raise RomnavError(f"{self.folder} has no {name}")
        if self.facts[name]["observation"] != layout_of(seen):
            raise RomnavError(f"the {name} policy in {self.folder} has other observations than this romnav builds")
        return dict(self.facts[name])

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Around the first use of its contents."""
        try:
            yield
        except RomnavError:
            raise
        except Exception as error:  # JSON, NumPy, Numba and ONNX Runtime each have their own
            raise RomnavError(f"cannot use the bundle {self.folder}: {type(error).__name__}: {error}") from None

    def _read(self, name: str, limit: int) -> bytes:
        if not (file := self.folder / name).is_file():
            raise RomnavError(f"{self.folder} is not a whole bundle: it has no {name}")
        if file.stat().st_size > limit:
            raise RomnavError(f"{file} is over the limit of {limit // 2**20} MiB")
        return file.read_bytes()
