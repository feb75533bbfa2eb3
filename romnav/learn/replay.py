"""The latest samples of a training, to draw batches from."""

import torch


class Replay:
    def __init__(self, capacity: int) -> None:
        self._capacity, self._added, self._columns = capacity, 0, list[torch.Tensor]()

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, *columns: torch.Tensor) -> None:
        """Each has a row for every new sample."""
        self._columns = self._columns or [new.new_empty(self._capacity, *new.shape[1:]) for new in columns]
        rows = (self._added + torch.arange(len(columns[0]))) % self._capacity
        for kept, new in zip(self._columns, columns, strict=True):
            kept[rows] = new
        self._added += len(rows)

    def sample(self, count: int) -> list[torch.Tensor]:
        rows = torch.randint(len(self), (count,))
        return [column[rows] for column in self._columns]
