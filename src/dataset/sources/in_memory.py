"""Data that is already in memory."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._core.arrays import namespace
from .. import arguments
from ..arguments import Columns
from ..caching.fingerprints import checksum
from ..rows import Names, Row, own_cell
from ..running import Settings
from ..samples import Samples, possible_paths
from ..sampling import Indexed, Sampler
from ..seeds import seed_key
from .base import Indices, Source


class NumpySlicesDataset(Source):
    """The slices of data along its first axis. They may differ in shape, and are shuffled by default.

    The other arguments are those of `ImageFolderDataset`.

    Args:
        data: A list or array is one column; a tuple has a column in each member, and a dict or a pandas
            DataFrame one for each key.
        column_names: By default the keys, or `column_0`, `column_1`, ...

    >>> data = ap.dataset.NumpySlicesDataset({"x": [[1, 2], [3]], "y": [0, 1]}, shuffle=False)
    >>> data[1]
    [array([3]), array(1)]
    """

    def __init__(
        self,
        data: Any,
        column_names: Columns | None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = 1,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        if isinstance(data, Mapping) or hasattr(data, "columns"):
            given = {str(name): data[name] for name in data}
        else:
            given = {f"column_{i}": x for i, x in enumerate(data if isinstance(data, tuple) else [data])}
        names = tuple(given) if column_names is None else arguments.names("column_names", column_names)
        if len(names) != len(given):
            raise ValueError(
                f"column_names has {len(names)} names for {len(given)} column(s). A list is one column, "
                "and a tuple has one in each member"
            )
        columns = [_column(name, x) for name, x in zip(names, given.values(), strict=True)]
        lengths = {name: _length(x) for name, x in zip(names, columns, strict=True)}
        if len(set(lengths.values())) != 1 or 0 in lengths.values():
            raise ValueError(f"data must have columns that are equally long and not empty, got {lengths}")
        samples, key = Slices(names, columns), seed_key(seed)
        order = Sampler(samples, num_samples, shuffle, sampler, num_shards, shard_id, key)
        super().__init__(Indexed(samples, names, order), reader_settings(key, num_parallel_workers))


def reader_settings(seed: Any, workers: int | None) -> Settings:
    """For a source whose default is one worker, which should not hold back the steps after it."""
    return Settings(seed, None if arguments.worker_count(workers) == 1 else workers, {})


class Slices(Samples):
    def __init__(self, names: Names, columns: list[Any]) -> None:
        self._names, self._columns = names, columns
        self._all_plain = all(map(_is_plain, columns))

    def __len__(self) -> int:
        return _length(self._columns[0])

    def read(self, index: int) -> Row:
        if self._all_plain:
            return tuple([column[index, ...].copy() for column in self._columns])
        return tuple([_slice(column, index) for column in self._columns])

    def column(self, name: str) -> Any:
        return self._columns[self._names.index(name)] if name in self._names else super().column(name)

    def files(self, index: int) -> list[str]:
        return possible_paths(self.read(index))

    def checksum(self, index: int) -> int:
        return checksum(self.read(index))


def _is_plain(column: Any) -> bool:
    return type(column) is np.ndarray and column.dtype.kind != "O"


def _slice(column: Any, index: int) -> Any:
    if _is_plain(column):
        return column[index, ...].copy()
    return own_cell(column[index] if isinstance(column, list | np.ndarray) else column[index, ...])


def _column(name: str, values: Any) -> Any:
    if hasattr(values, "to_numpy"):  # A pandas Series, whose index is not the position.
        return values.to_numpy()
    if namespace(values) is not None and values.ndim:
        return values
    if not isinstance(values, list | tuple | range):
        raise TypeError(f"column {name!r} must be a list or an array with a first axis, got {values!r:.80}")
    # Plain numbers become one array, so that [1, 2.5] has one dtype. Strings would all get the widest's size.
    if all(isinstance(value, int | float | list | tuple) for value in values):
        try:
            whole = np.asarray(values)
        except ValueError:
            return list(values)
        if whole.dtype.kind == "f" and (whole >= 2**63).any():  # NumPy would round 64-bit ids.
            exact = np.asarray(values, object)
            if all(isinstance(value, int) for value in exact.flat):
                if whole.min() < 0:
                    raise ValueError(f"column {name!r} holds integers that fit neither int64 nor uint64")
                return exact.astype(np.uint64)
        if whole.dtype.kind in "biufc":
            return whole
    return list(values)


def _length(column: Any) -> int:
    return len(column) if isinstance(column, list) else int(column.shape[0])
