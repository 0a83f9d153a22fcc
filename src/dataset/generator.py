"""Rows that a user's code provides."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, islice
from typing import Any

from .._core import checks
from .._core.dtypes import NUMBERS, TEXT, DTypeLike, dtype_name, parse_dtype
from .._core.keys import Key
from . import arguments
from .arguments import Columns
from .base import Source
from .calls import Caller
from .in_memory import own_cell, reader_settings
from .nodes import Epoch, Node
from .rows import DatasetError, Job, Names, Row, failure, numbered
from .sampling import Indexed, Sampler
from .seeds import SOURCE_STEP, seed_key, seed_label

_END = object()


class GeneratorDataset(Source):
    """Rows from an object of yours. A tuple or list holds a value for each column; anything else is one.

    The other arguments are those of `ImageFolderDataset`. Only an indexable source can be shuffled, sampled
    or sharded; the others keep their order.

    Args:
        source: An object with `__getitem__` and `__len__`, a generator function, or an iterable. The rows
            of an iterator, which can run only once, are kept in memory for later epochs.
        column_names: Required.
        column_types: The dtype that each column must have.
        schema: Must be None.
        num_parallel_workers: With more than 1, `__getitem__` is called from several threads at once.
        python_multiprocessing: Call `__getitem__` in spawned processes instead.
        max_rowsize: Accepted for MindSpore's sake. Rows may have any size.

    >>> data = ap.dataset.GeneratorDataset(lambda: ((n, n * n) for n in range(3)), ["n", "square"])
    >>> [int(square) for _, square in data]
    [0, 1, 4]
    """

    def __init__(
        self,
        source: Any,
        column_names: Columns | None = None,
        column_types: Sequence[DTypeLike] | None = None,
        schema: None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = 1,
        shuffle: bool | None = None,
        sampler: Sequence[int] | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        python_multiprocessing: bool = False,
        max_rowsize: int | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        if column_names is None or schema is not None:
            raise ValueError("column_names is required, and schema is not supported")
        names, key = arguments.names("column_names", column_names), seed_key(seed)
        types = None
        if column_types is not None:
            parse = partial(parse_dtype, allowed=NUMBERS | TEXT)
            types = checks.sequence("column_types", column_types, parse, (len(names),))
        to_row = partial(_as_row, names, types)
        node: Node
        if hasattr(source, "__getitem__") and hasattr(source, "__len__"):
            samples = _Items(source, to_row)
            order = Sampler(len(samples), num_samples, shuffle, sampler, num_shards, shard_id, key)
            caller = Caller(samples.read, SOURCE_STEP, key, num_parallel_workers, python_multiprocessing)
            node = Indexed(samples, names, order, caller)
        elif sampler is not None or num_shards is not None or shard_id is not None:
            raise ValueError("sampler, num_shards and shard_id need a source with __getitem__ and __len__")
        else:
            limit = None if num_samples is None else checks.count("num_samples", num_samples)
            node = _Streamed(source, names, to_row, limit, key)
        super().__init__(node, reader_settings(key, num_parallel_workers))


class _Items:
    def __init__(self, source: Any, to_row: Callable[[Any], Row]) -> None:
        if isinstance(source, str | bytes | Mapping):
            raise TypeError(f"source must hold rows by position, got {source!r:.80}; see NumpySlicesDataset")
        if len(source) == 0:
            raise ValueError("source is empty")
        self._source, self._to_row = source, to_row

    def __len__(self) -> int:
        return len(self._source)

    def read(self, index: int) -> Row:
        return self._to_row(self._source[index])

    def describe(self, index: int) -> str:
        return ""


class _Streamed(Node):
    """A source that gives its rows only in order, so listing its jobs is what reads them."""

    same_samples = True

    def __init__(
        self, source: Any, columns: Names, to_row: Callable[[Any], Row], limit: int | None, seed: Key | None
    ) -> None:
        if not (callable(source) or isinstance(source, Iterable) or hasattr(source, "__getitem__")):
            raise TypeError(f"source must be indexable, iterable or a generator function, got {source!r:.80}")
        self.columns, self.size, self._has_rows = columns, None, False
        if hasattr(source, "__len__"):
            self.size = min(len(source), limit or len(source))
        # An object whose `__iter__` rewinds it is an iterator too, but a generator's cannot.
        once = isinstance(source, Iterator) and not hasattr(type(source).__iter__, "__code__")
        self._source, self._to_row, self._limit = _Replayed(source) if once else source, to_row, limit
        self._call = Caller(_apply, SOURCE_STEP, seed)
        self.label = f"{limit or 'all'} of a generator, {seed_label(seed)}"

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        items = None
        for position in islice(count(), self._limit):
            epoch.pool.check()
            try:
                if items is None:
                    items = self._call(epoch, (position, 0), self._open)
                item = self._call(epoch, (position,), next, items, _END)
            except Exception as error:
                raise failure("reading", numbered(position), error) from error
            if item is _END:
                if position == 0 and self._has_rows:
                    raise DatasetError(
                        "the source is used up: it must start again for each epoch, and for len"
                    )
                return
            self._has_rows = True
            try:
                # At once, since a generator may reuse its buffer.
                job = Job(tuple, self._to_row(item), (position,), numbered, position)
            except Exception as error:
                job = Job(partial(_fail, error), position, (position,), numbered, position)
            yield job

    def _open(self) -> Iterator[Any]:
        source = self._source
        return iter(source() if callable(source) and not isinstance(source, Iterable) else source)


class _Replayed:
    """An iterator's items, for as many passes as are asked for."""

    def __init__(self, items: Iterator[Any]) -> None:
        self._items, self._lock = items, threading.Lock()
        self._kept: list[Any] = []
        self._error: Exception | None = None

    def __iter__(self) -> Iterator[Any]:
        for position in count():
            with self._lock:
                if position == len(self._kept):
                    self._kept.append(self._next())
            if self._kept[position] is _END:
                return
            yield self._kept[position]

    def _next(self) -> Any:
        if self._error:  # A generator that has failed would seem merely to have ended.
            raise self._error
        try:
            item = next(self._items, _END)
            return tuple(map(own_cell, item)) if isinstance(item, tuple | list) else own_cell(item)
        except Exception as error:
            self._error = error
            raise


def _as_row(names: Names, types: Sequence[str] | None, item: Any) -> Row:
    values = item if isinstance(item, (tuple, list)) else (item,)
    if len(values) != len(names):
        raise ValueError(f"the source gave {len(values)} value(s) for the column_names {list(names)}")
    for value in values:
        if value is None:
            raise TypeError("the source gave None")
    row = tuple([own_cell(value) for value in values])
    for name, value, wanted in zip(names, row, types or (), strict=False):
        if dtype_name(value) != wanted:
            raise TypeError(f"column {name!r} holds {dtype_name(value)}, but column_types says {wanted}")
    return row


def _apply(function: Callable[..., Any], *values: Any) -> Any:
    return function(*values)


def _fail(error: Exception, position: int) -> Row:
    raise failure("reading", numbered(position), error) from error
