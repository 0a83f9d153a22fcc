"""Sources of a user's that give their rows only in order."""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import count, islice
from typing import Any
from weakref import WeakValueDictionary

from ..._core.forks import Lock
from ..._core.keys import Key
from ..calls import Caller
from ..nodes import Epoch, Node
from ..rows import DatasetError, Job, Names, Row, failure, numbered, own_cell, own_row
from ..seeds import SOURCE_STEP, seed_label

_END = object()
_OVERLAP = (
    "another pass over the source began during this one, such as a second loop, len or output_shapes. Ask "
    "for those before the loop, or give a source whose __iter__ makes an iterator with a position of its own"
)


class _Passes(Lock):
    """The passes over one source, through any number of datasets."""

    latest = object()
    iterator = 0  # The id of the latest one's. The iterator itself should end with its pass.
    rows: int | None = None  # Of the last that ended.


_passes: WeakValueDictionary[int, _Passes] = WeakValueDictionary()


class Streamed(Node):
    """Listing its jobs is what reads the rows."""

    same_samples = generated = True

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

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return islice(self._jobs(epoch), start, None)

    def _jobs(self, epoch: Epoch) -> Iterator[Job]:
        hand_out: Callable[[Row], Row] = own_row if epoch.rerunning else tuple
        for position, item in enumerate(islice(self._items(epoch), self._limit)):
            try:
                # At once, since a generator may reuse its buffer.
                job = Job(hand_out, self._to_row(item), (position,), self._origin, position)
            except Exception as error:
                job = Job(partial(_fail, error), position, (position,), self._origin, position)
            yield job

    def _items(self, epoch: Epoch) -> Iterator[Any]:
        passes, own, items = _passes.setdefault(id(self._source), _Passes()), object(), None
        for position in count():
            # A source that is its own iterator must not be rewound in the middle of a read.
            with passes.lock if isinstance(self._source, Iterator) else nullcontext():
                epoch.pool.check()
                try:
                    if items is None:
                        items = self._call(epoch, (position, 0), self._open)
                        passes.latest, passes.iterator = own, id(items)
                    if passes.latest is not own and passes.iterator == id(items):
                        raise RuntimeError(f"it was rewound, as {_OVERLAP}")
                    item = self._call(epoch, (position,), next, items, _END)
                except Exception as error:
                    raise failure("reading", numbered(position), error) from error
            if item is _END:
                break
            self._has_rows = True
            yield item
        # Iterators of their own may still share an open file. Only the counts show that.
        if passes.latest is not own and passes.rows not in (None, position):
            problem = f"this pass had {position} rows and the last {passes.rows}, perhaps as {_OVERLAP}"
            warnings.warn(problem, stacklevel=1)
        elif position == 0 and self._has_rows:
            raise DatasetError("the source is used up: it must start again for each epoch, and for len")
        passes.rows = position

    def _origin(self, position: int) -> str:
        return numbered(position)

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


def _apply(function: Callable[..., Any], *values: Any) -> Any:
    return function(*values)


def _fail(error: Exception, position: int) -> Row:
    raise failure("reading", numbered(position), error) from error
