"""Progress and time left, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], title: str, total: int | None = None, done: int = 0) -> Iterator[T]:
    interval = 0.5 if sys.stderr.isatty() else 20.0  # s; a log file wants few lines
    yield from tqdm(items, title, total, initial=done, mininterval=interval, maxinterval=interval, delay=2.0)
