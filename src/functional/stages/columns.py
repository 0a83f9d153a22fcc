"""A batch is a column of samples: an array along its first axis, or a list where they may differ."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ..._core import memory
from ..._core.arrays import Array, Shape, as_array, namespace
from ..._core.dtypes import NUMBERS, name_of

Column: TypeAlias = Array | list[Any]


def as_columns(inputs: Sequence[Any]) -> tuple[Column, ...]:
    """What a user passed to `batch`, checked, with each list stacked if that is the faster form."""
    columns = tuple(map(_as_column, inputs))
    counts = [sample_count(column) for column in columns]
    if len(set(counts)) != 1:
        raise ValueError(f"batch needs one or more inputs with the same number of samples, got {counts}")
    return columns


def _as_column(value: Any) -> Column:
    if isinstance(value, list | tuple):
        if not value:
            raise ValueError("batch got an empty list, which says nothing of the samples' shape")
        if all(isinstance(item, int | float | np.number | np.bool_) for item in value):
            return np.asarray(value)
        if all(isinstance(item, list) for item in value) and any(value):
            # An empty list has no dtype of its own.
            dtype = as_array(next(filter(None, value))).dtype
            return [item or np.empty(0, dtype) for item in value]
        # Host arrays are read where they lie. On a device, one call beats a call for each sample.
        return list(value) if namespace(value[0]) in (np, None) else collate(value)
    if namespace(value) is None or value.ndim == 0:
        raise TypeError(
            f"batch needs a list of samples, or an array with one along its first axis, got {value!r:.80}"
        )
    return as_array(value)


def sample_count(column: Column) -> int:
    return len(column) if isinstance(column, list) else int(column.shape[0])


def sample_at(column: Any, index: int) -> Any:
    return column[index] if holds_objects(column) else column[index, ...]


def are_alike(arrays: Sequence[Any], first_axis: int = 0) -> bool:
    """Whether all are arrays of one library, dtype and shape, counted from `first_axis`."""
    kinds = (namespace(x) and (namespace(x), name_of(x.dtype), tuple(x.shape[first_axis:])) for x in arrays)
    first = next(kinds, None)
    return first is not None and all(kind == first for kind in kinds)


def collate(samples: Sequence[Any]) -> Column:
    """Stack the samples if they are alike; otherwise keep them as a list."""
    return namespace(samples[0]).stack(list(samples)) if are_alike(samples) else list(samples)


def holds_objects(column: Column) -> bool:
    return isinstance(column, list) or (isinstance(column, np.ndarray) and column.dtype == object)


def is_numeric(value: Any) -> bool:
    return namespace(value) is not None and name_of(value.dtype) in NUMBERS


class ColumnWriter:
    """`collate`, for samples that come one at a time. NumPy's are stacked while they are in the cache."""

    def __init__(self, count: int) -> None:
        self._count, self._filled = count, 0
        self._stack: Any = None
        self._usual: tuple[Any, ...] = ()  # The shape and dtype that the stack holds.
        self._samples: list[Any] = []  # In its place, once they differ.

    def room(self, shape: Shape, dtype: Any) -> Array | None:
        """Where the next sample may be written, as long as all are alike."""
        if not self._filled and self._stack is None:
            self._stack, self._usual = memory.empty((self._count, *shape), dtype), (shape, dtype)
        return self._stack[self._filled, ...] if (shape, dtype) == self._usual else None

    def append(self, sample: Any) -> None:
        if type(sample) is np.ndarray and (sample.shape, sample.dtype) == self._usual:
            self._stack[self._filled] = sample  # NumPy copies nothing if it was written in its room.
        else:
            self._put_unusual(sample)
        self._filled += 1

    def column(self) -> Column:
        return collate(self._samples) if self._stack is None else self._stack

    def _put_unusual(self, sample: Any) -> None:
        is_plain = type(sample) is np.ndarray and sample.dtype.kind not in "USTO"
        if is_plain and (room := self.room(sample.shape, sample.dtype)) is not None:
            room[...] = sample
            return
        if self._stack is not None:  # Let go of a stack that will never be filled.
            self._samples = [self._stack[i, ...].copy() for i in range(self._filled)]
            self._stack, self._usual = None, ()
        self._samples.append(sample)
