"""Iterate over a dataset, and ask it about its rows."""

import math
import os
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from .._core import checks
from .._core.arrays import as_array
from .._core.keys import Key
from . import arguments
from .arguments import Columns
from .devices import handing_over
from .dropping import total_skipped
from .iterators import Epochs, Progress, Rows, trial
from .nodes import Node
from .rows import Names, Row

T = TypeVar("T")

_MOST_DEFAULT_WORKERS = 8
_WRONG_LENGTH = (
    "len said {}, but this epoch had {}: filter, skip_errors and generators may give each epoch and shard a "
    "count of its own. For a fixed count, put repeat() before batch and take(count) after it"
)


class Settings(NamedTuple):
    """What a dataset passes on to those that are made from it."""

    seed: Key | None
    workers: int | None
    classes: dict[str, Any]
    maps: int = 0
    batch_size: int | None = None
    targets: bool = False


class Pipeline:
    """All of a `Dataset` but the methods that add steps."""

    _stated_length: int | None = None  # What `len` has said, or -1 once an epoch has shown it wrong.

    def __init__(self, node: Node, settings: Settings) -> None:
        """Not for direct use: start from a source, such as `ImageFolderDataset`."""
        self._node, self._settings = node, settings
        self._progress = Progress()
        self._size = node.size

    def __iter__(self) -> Rows[list[Any]]:
        """One epoch; each row is a list in column order."""
        return iter(self._epochs(list, -1))

    def create_tuple_iterator(
        self,
        columns: Columns | None = None,
        num_epochs: int = -1,
        output_numpy: bool = False,
        do_copy: bool = False,
    ) -> Epochs[list[Any]]:
        """An iterator over rows as lists. Each `for` loop over it runs to the end of an epoch.

        Args:
            columns: The columns to give, in order; by default all.
            num_epochs: How many epochs it allows, or -1 for any number.
            output_numpy: Accepted for MindSpore's sake. Rows always hold what the steps returned.
            do_copy: Likewise.
        """
        places = [self._node.columns.index(name) for name in self._existing("columns", columns)]
        return self._epochs(lambda row: [row[i] for i in places], num_epochs)

    def create_dict_iterator(
        self, num_epochs: int = -1, output_numpy: bool = False, do_copy: bool = False
    ) -> Epochs[dict[str, Any]]:
        """As `create_tuple_iterator`, with each row as a dict by column name."""
        names = self._node.columns
        return self._epochs(lambda row: dict(zip(names, row, strict=True)), num_epochs)

    def set_epoch(self, epoch: int) -> None:
        """Make the next iteration epoch number `epoch`, as when resuming a run. A new dataset starts at 0."""
        self._progress = Progress(checks.integer("epoch", epoch))

    def __len__(self) -> int:
        """The rows in an epoch; after `batch`, the batches. Filters and generators are run once to count."""
        if self._size == math.inf:
            raise TypeError("a dataset that repeats without end has no length")
        if self._size is None:
            with trial(self._settings.seed, self._workers()) as epoch:
                self._size = sum(1 for _ in self._node.jobs(epoch))
        if self._stated_length is None:
            self._stated_length = int(self._size)
        return int(self._size)

    def __bool__(self) -> bool:
        return self._size != 0

    def get_dataset_size(self) -> int:
        """The same as `len`."""
        return len(self)

    def get_col_names(self) -> list[str]:
        """The columns' names, in order."""
        return list(self._node.columns)

    def get_batch_size(self) -> int:
        """The rows in a batch: 1 before `batch`, and -1 if a function decides."""
        return self._settings.batch_size or 1

    def output_shapes(self) -> list[list[int]]:
        """The shape of each column in the first row."""
        return [list(x.shape) for x in self._first_row()]

    def output_types(self) -> list[Any]:
        """The dtype of each column in the first row."""
        return [x.dtype for x in self._first_row()]

    def get_class_indexing(self) -> dict[str, Any]:
        """The label that the source gives to each class."""
        return dict(self._settings.classes)

    def num_classes(self) -> int:
        """The number of distinct labels, counting those of classes without samples."""
        return len(set(map(str, self._settings.classes.values())))

    def num_skipped(self) -> int:
        """How many samples `skip_errors` has left out of this dataset's latest epoch so far."""
        return total_skipped(self._progress.verdicts)

    def __repr__(self) -> str:
        size = {None: "uncounted", math.inf: "endless"}.get(self._size, self._size)
        return f"<{type(self).__name__} of {size} rows: {', '.join(self._node.columns)}>"

    def _existing(self, argument: str, columns: Columns | None) -> Names:
        return arguments.existing(argument, columns, self._node.columns)

    def _workers(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self._settings.workers or min(cores or 1, _MOST_DEFAULT_WORKERS)

    def _epochs(self, present: Callable[[Row], T], limit: int) -> Epochs[T]:
        return Epochs(
            self._node,
            self._settings.seed,
            self._workers(),
            lambda: self._progress,
            handing_over(self._node, present),
            self._ended,
            limit,
        )

    def _ended(self, rows: int) -> None:
        if self._stated_length not in (None, rows, -1):
            problem, self._stated_length = _WRONG_LENGTH.format(self._stated_length, rows), -1
            warnings.warn(problem, stacklevel=2)

    def _look(self, rows: int | None = None, *, quiet: bool = True) -> Iterator[Row]:
        with trial(self._settings.seed, self._workers()) as epoch:
            yield from epoch.pool.prefetch(islice(self._node.jobs(epoch._replace(quiet=quiet)), rows))

    def _first_row(self) -> list[Any]:
        return [as_array(value) for row in self._look(1) for value in row]
