"""Parquet files, as dictionaries of NumPy columns. A column may hold an array in each row."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from romnav.core.errors import RomnavError
from romnav.core.files import atomic, read_stamp, stamp

Columns = dict[str, np.ndarray]


def _to_arrow(column: np.ndarray) -> pa.Array:
    array = pa.array(np.ravel(column))
    for length in reversed(column.shape[1:]):
        array = pa.FixedSizeListArray.from_arrays(array, length)
    return array


def _to_numpy(array: pa.Array) -> np.ndarray:
    shape = [len(array)]
    while pa.types.is_fixed_size_list(array.type):
        shape.append(array.type.list_size)
        array = array.flatten()
    return array.to_numpy(zero_copy_only=False, writable=True).reshape(shape)


def write_table(path: Path, holds: str, columns: Mapping[str, np.ndarray], **facts: Any) -> None:
    arrays = {name: _to_arrow(column) for name, column in columns.items()}
    with atomic(path) as temporary:
        table = pa.table(arrays, metadata={"romnav": stamp(holds, facts)})
        pq.write_table(table, temporary, compression="zstd")


def read_table(path: Path, holds: str) -> tuple[Columns, dict[str, Any]]:
    """The columns, and the facts that `write_table` was given."""
    try:
        table = pq.ParquetFile(path).read()
    except (OSError, pa.ArrowException) as error:
        raise RomnavError(f"cannot read {path}: {error}") from None
    facts = read_stamp(path, (table.schema.metadata or {}).get(b"romnav"), holds)
    return {name: _to_numpy(table[name].combine_chunks()) for name in table.column_names}, facts


def joined(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def columns_of(records: np.ndarray) -> Columns:
    """A record within a record gives columns named `outer.inner`."""
    columns: Columns = {}
    for name in records.dtype.names or ():
        inner = {f"{name}.{part}": column for part, column in columns_of(records[name]).items()}
        columns |= inner or {name: records[name]}
    return columns


def records_of(columns: Columns, dtype: np.dtype) -> np.ndarray:
    records = np.zeros(len(next(iter(columns.values()))), dtype)
    for name, column in columns_of(records).items():
        column[:] = columns[name]
    return records


def stacked(key: str, parts: Sequence[np.ndarray]) -> Columns:
    """Arrays of records as one table, whose column `key` numbers them."""
    return {
        key: np.repeat(np.arange(len(parts), dtype=np.int32), list(map(len, parts))),
        **columns_of(np.concatenate(parts)),
    }


def unstacked(key: str, columns: Columns, dtype: np.dtype) -> list[np.ndarray]:
    return np.split(records_of(columns, dtype), np.flatnonzero(np.diff(columns[key])) + 1)


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """For DVC's plots. A row may lack some of the columns."""
    with atomic(path) as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)


def read_csv(path: Path, texts: Sequence[str] = ()) -> Columns:
    """The columns named in `texts` stay text. All others are floats, with NaN in empty cells."""
    options = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(texts, pa.string()))
    table = pyarrow.csv.read_csv(
        path, pyarrow.csv.ReadOptions(), pyarrow.csv.ParseOptions(newlines_in_values=True), options
    )
    return {
        name: (table[name] if name in texts else table[name].cast(pa.float64())).to_numpy()
        for name in table.column_names
    }
