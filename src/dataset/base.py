"""The dataset that users hold: methods that add steps, and ways to iterate."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from itertools import count
from threading import Event
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from .._core import checks
from .._core.keys import Key
from .._core.streams import GLOBAL_STREAM
from ..functional.containers import Transforms, prepare_compose
from ..ops.base import key_from_members
from .pool import run_in_order
from .rows import Epoch, Node
from .steps import BatchStep, MapStep

Row = TypeVar("Row")
Columns: TypeAlias = str | Sequence[str]

_MOST_DEFAULT_WORKERS = 8


class Settings(NamedTuple):
    """What a dataset passes on to those that are made from it."""

    seed: Key | None
    workers: int | None
    classes: dict[str, int]
    maps: int = 0


class Dataset:
    """Rows of named columns. Methods return a new dataset, and nothing runs until one is iterated.

    Each iteration is a new epoch, with a new order and new draws. These depend on the seed, the epoch and
    the sample, and never on the number of workers. One pool of threads serves all steps; its size is the
    largest `num_parallel_workers` given to any of them, or else the number of cores, up to 8.
    """

    def __init__(self, node: Node, settings: Settings) -> None:
        """Not for direct use: start from a source, such as `ImageFolderDataset`."""
        self._node, self._settings = node, settings
        self._epochs = count()

    def map(
        self,
        operations: Callable[..., Any] | Transforms,
        input_columns: Columns | None = None,
        output_columns: Columns | None = None,
        num_parallel_workers: int | None = None,
    ) -> "Dataset":
        """Transform columns of each row.

        Args:
            operations: An op or function, or a list that runs as a `Compose`. If an op has a seed, that
                takes the place of the dataset's in this step.
            input_columns: Passed as positional arguments. By default, the first column.
            output_columns: One name for each result; by default the inputs'. Results replace the inputs,
                or come first in the row if their number differs.
        """
        transforms = [operations] if callable(operations) else operations
        stage = prepare_compose(transforms, "map", "operations")
        inputs = self._existing(
            "input_columns", self._node.columns[0] if input_columns is None else input_columns
        )
        outputs = inputs if output_columns is None else _names("output_columns", output_columns)
        step = MapStep(self._node, stage, inputs, outputs, self._settings.maps, key_from_members(transforms))
        return self._with(step, num_parallel_workers, maps=self._settings.maps + 1)

    def batch(
        self, batch_size: int, drop_remainder: bool = False, num_parallel_workers: int | None = None
    ) -> "Dataset":
        """Stack each column of `batch_size` rows along a new first axis.

        Args:
            drop_remainder: Leave out a last batch that is short.
        """
        size, drop = checks.count("batch_size", batch_size), checks.flag("drop_remainder", drop_remainder)
        return self._with(BatchStep(self._node, size, drop), num_parallel_workers)

    def __iter__(self) -> Iterator[list[Any]]:
        """One epoch; each row is a list in column order."""
        return self._epoch(list)

    def create_tuple_iterator(
        self, columns: Columns | None = None, num_epochs: int = -1, output_numpy: bool = False
    ) -> "Epochs[list[Any]]":
        """An iterator over rows as lists. Each `for` loop over it is one epoch.

        Args:
            columns: The columns to give, in order; by default all.
            num_epochs: How many epochs it allows, or -1 for any number.
            output_numpy: Accepted for MindSpore's sake. Rows always hold what the steps returned.
        """
        names = self._node.columns if columns is None else self._existing("columns", columns)
        positions = [self._node.columns.index(name) for name in names]
        return Epochs(lambda: self._epoch(lambda row: [row[i] for i in positions]), num_epochs)

    def create_dict_iterator(
        self, num_epochs: int = -1, output_numpy: bool = False
    ) -> "Epochs[dict[str, Any]]":
        """As `create_tuple_iterator`, with each row as a dict by column name."""
        names = self._node.columns
        return Epochs(lambda: self._epoch(lambda row: dict(zip(names, row, strict=True))), num_epochs)

    def set_epoch(self, epoch: int) -> None:
        """Make the next iteration epoch number `epoch`, as when resuming a run. A new dataset starts at 0."""
        self._epochs = count(checks.integer("epoch", epoch))

    def __len__(self) -> int:
        """The number of rows in an epoch; after `batch`, of batches."""
        return len(self._node)

    def get_dataset_size(self) -> int:
        """The same as `len`."""
        return len(self)

    def get_col_names(self) -> list[str]:
        """The columns' names, in order."""
        return list(self._node.columns)

    def get_class_indexing(self) -> dict[str, int]:
        """The label that the source gives to each class."""
        return dict(self._settings.classes)

    def num_classes(self) -> int:
        """The number of distinct labels, counting those of classes without samples."""
        return len(set(self._settings.classes.values()))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} rows: {', '.join(self._node.columns)}>"

    def _with(self, node: Node, workers: int | None, **changes: Any) -> "Dataset":
        most = max(filter(None, (self._settings.workers, checked_workers(workers))), default=None)
        return Dataset(node, self._settings._replace(workers=most, **changes))

    def _existing(self, argument: str, columns: Columns) -> tuple[str, ...]:
        names = _names(argument, columns)
        for name in names:
            if name not in self._node.columns:
                raise ValueError(f"{argument} names {name!r}, but the columns are {self.get_col_names()}")
        return names

    def _epoch(self, present: Callable[[tuple[Any, ...]], Row]) -> Generator[Row, None, None]:
        number = next(self._epochs)
        key = self._settings.seed.fold_in(number) if self._settings.seed else GLOBAL_STREAM.next_key()
        rows = run_in_order(
            self._node, Epoch(number, key, Event()), self._settings.workers or _default_workers()
        )
        with closing(rows):
            yield from map(present, rows)


class Epochs(Generic[Row]):
    """Iterates over one epoch for each `for` loop. `next` takes rows from the current epoch."""

    def __init__(self, start: Callable[[], Iterator[Row]], limit: int) -> None:
        self._start = start
        self._limit = checks.integer("num_epochs", limit, -1)
        self._started = 0
        self._current: Iterator[Row] | None = None

    def __iter__(self) -> Iterator[Row]:
        # The loop becomes the epoch's only owner, so that leaving the loop stops the workers.
        rows, self._current = self._current or self._begin(), None
        return rows

    def __next__(self) -> Row:
        rows = iter(self)
        row = next(rows)
        self._current = rows
        return row

    def _begin(self) -> Iterator[Row]:
        if self._started == self._limit:
            raise RuntimeError(f"this iterator was made with num_epochs={self._limit}, and has run that many")
        self._started += 1
        return self._start()


def _names(argument: str, columns: Columns) -> tuple[str, ...]:
    names = checks.one_or_more(argument, columns, checks.text)
    if len(set(names)) < len(names):
        raise ValueError(f"{argument} names a column twice: {list(names)}")
    return names


def checked_workers(workers: int | None) -> int | None:
    return None if workers is None else checks.integer("num_parallel_workers", workers, 1, 1024)


def _default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_WORKERS)
