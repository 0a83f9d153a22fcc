"""The dataset that users hold: methods that add steps, and ways to iterate."""

import math
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.arrays import as_array
from .._core.keys import Key
from .._core.progress import progress_bar
from ..functional.containers import Transforms
from . import arguments, splitting, statistics
from .arguments import MOST_ROWS, Columns
from .batching import Batch, BatchSize, Measured
from .calls import Caller
from .devices import ToDevice
from .dropping import Filter, SkipErrors, total_skipped
from .iterators import Epochs, Progress, Rows, trial
from .mapping import Map, Operations, Project, layout_of
from .nodes import Node
from .ordering import Concat, Repeat, Shuffle, Window, Zip
from .rows import Names, Row
from .sampling import Indexed
from .seeds import OTHER_STEPS, common_seed, seed_key
from .stacking import ColumnPadding, PadInfo, paddings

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


class Dataset:
    """Rows of named columns. Methods return a new dataset, and nothing runs until one is iterated.

    Each iteration is a new epoch, with a new order and new draws. These depend on the seed, the epoch and
    the sample, and never on the number of workers. One pool of threads serves all steps; its size is the
    largest `num_parallel_workers` given to any of them, or else the number of cores, up to 8. The function
    of a step that was given 1 is never called twice at once.
    """

    _stated_length: int | None = None  # What `len` has said, or -1 once an epoch has shown it wrong.

    def __init__(self, node: Node, settings: Settings) -> None:
        """Not for direct use: start from a source, such as `ImageFolderDataset`."""
        self._node, self._settings = node, settings
        self._progress = Progress()
        self._size = node.size

    def map(
        self,
        operations: Callable[..., Any] | Transforms,
        input_columns: Columns | None = None,
        output_columns: Columns | None = None,
        num_parallel_workers: int | None = None,
        *,
        named: bool = False,
        python_multiprocessing: bool = False,
    ) -> "Dataset":
        """Transform columns of each row.

        Args:
            operations: An op or function, or a list that runs as a `Compose`. If an op has a seed, that
                takes the place of the dataset's in this step.
            input_columns: Passed as positional arguments. By default, the first column.
            output_columns: One name for each result; by default the inputs'. Results replace the inputs,
                or come first in the row if their number differs.
            named: Pass the columns, by default all, as named targets: `op(image=..., boxes=...)`. Where
                there are `boxes`, the result has the column `valid`.
            python_multiprocessing: Run the operations in spawned processes, for the sake of slow Python.
        """
        work = Operations([operations] if callable(operations) else operations)
        if self._settings.targets and "boxes" in self._node.columns and input_columns is None and not named:
            raise ValueError(
                "pass named=True, so that the boxes follow the image, or say which input_columns"
            )
        layout = layout_of(self._node.columns, input_columns, output_columns, named, work.kinds)
        number, workers = self._settings.maps, num_parallel_workers
        step = Map(self._node, work, layout, number, self._settings.seed, workers, python_multiprocessing)
        return self._with(step, workers, maps=number + 1)

    def batch(
        self,
        batch_size: BatchSize,
        drop_remainder: bool = False,
        num_parallel_workers: int | None = None,
        *,
        per_batch_map: Callable[..., Any] | None = None,
        input_columns: Columns | None = None,
        output_columns: Columns | None = None,
        python_multiprocessing: bool = False,
    ) -> "Dataset":
        """Stack each column of `batch_size` rows along a new first axis.

        Args:
            batch_size: A number, or a function of a `BatchInfo` that gives one.
            drop_remainder: Leave out a last batch that is short.
            per_batch_map: Called before stacking, with a list of rows for each of `input_columns` (by
                default all) and a `BatchInfo`. It returns a tuple of lists, one for each of `output_columns`.
        """
        per_batch = None
        if per_batch_map is not None:
            function = arguments.function("per_batch_map", per_batch_map)
            per_batch = (
                self._caller(function, num_parallel_workers, python_multiprocessing),
                layout_of(self._node.columns, self._existing("input_columns", input_columns), output_columns),
            )
        elif input_columns is not None or output_columns is not None:
            raise ValueError("input_columns and output_columns are for a per_batch_map, which is missing")
        step = Batch(self._node, batch_size, drop_remainder, {}, per_batch)
        return self._with(step, num_parallel_workers, batch_size=-1 if callable(batch_size) else batch_size)

    def padded_batch(
        self,
        batch_size: BatchSize,
        drop_remainder: bool = False,
        num_parallel_workers: int | None = None,
        pad_info: PadInfo | None = None,
        *,
        lengths: str | None = None,
    ) -> "Dataset":
        """As `batch`, with rows first padded at the end of each axis. Padded boxes are not `valid`.

        Args:
            pad_info: `{}` pads every column to its largest shape in the batch, with 0 or ''.
                `{name: (shape, value)}` pads or cuts only those columns; None as the entry, the shape or
                one of its axes means the largest. None pads nothing.
            lengths: A column of clips or features. It is padded, and a new column, `lengths`, tells how much
                of each row's last axis is its own.
        """
        node, padded = self._node, paddings(pad_info, self._node.columns)
        if lengths is not None:
            [name] = self._existing("lengths", checks.text("lengths", lengths))
            node = Measured(node, name, padded.setdefault(name, ColumnPadding()))
        step = Batch(node, batch_size, drop_remainder, padded)
        return self._with(step, num_parallel_workers, batch_size=-1 if callable(batch_size) else batch_size)

    def shuffle(self, buffer_size: int) -> "Dataset":
        """Draw each row from the next `buffer_size` that have not been given yet."""
        size = checks.integer("buffer_size", buffer_size, 2, MOST_ROWS)
        return self._with(Shuffle(self._node, size, self._settings.seed))

    def repeat(self, count: int | None = None) -> "Dataset":
        """Go through the rows `count` times in an epoch, with new draws; for None or -1, without end."""
        return self._with(Repeat(self._node, arguments.count_or_all(count)))

    def take(self, count: int = -1) -> "Dataset":
        """Keep the first `count` rows; for -1, all."""
        return self._with(Window(self._node, 0, arguments.count_or_all(count)))

    def skip(self, count: int) -> "Dataset":
        """Leave out the first `count` rows."""
        return self._with(Window(self._node, checks.integer("count", count, 0, MOST_ROWS), None))

    def filter(
        self,
        predicate: Callable[..., Any],
        input_columns: Columns | None = None,
        num_parallel_workers: int | None = None,
    ) -> "Dataset":
        """Keep the rows for which `predicate(*input_columns)` is true. By default it gets all columns."""
        call = self._caller(arguments.function("predicate", predicate), num_parallel_workers)
        step = Filter(self._node, call, self._existing("input_columns", input_columns))
        return self._with(step, num_parallel_workers)

    def skip_errors(self, limit: int | None = None) -> "Dataset":
        """Leave out the samples on which an earlier step fails. They are logged and counted.

        `num_skipped` gives the count. If all of them fail, that is an error.

        Args:
            limit: The most to skip in one pass over the earlier steps. One more is an error.
        """
        if self._settings.batch_size is not None:
            raise ValueError("skip_errors belongs before batch, or one bad sample would cost a whole batch")
        return self._with(SkipErrors(self._node, None if limit is None else checks.integer("limit", limit)))

    def project(self, columns: Columns) -> "Dataset":
        """Keep these columns, in this order."""
        return self._with(Project(self._node, self._existing("columns", arguments.names("columns", columns))))

    def rename(self, input_columns: Columns, output_columns: Columns) -> "Dataset":
        """Give each of `input_columns` the name at the same place in `output_columns`."""
        old, new = (
            arguments.names("input_columns", input_columns),
            arguments.names("output_columns", output_columns),
        )
        if len(old) != len(new):
            raise ValueError(f"input_columns and output_columns must be equally long, got {old} and {new}")
        return self._with(
            Project(self._node, self._node.columns, layout_of(self._node.columns, old, new).columns)
        )

    def zip(self, datasets: "Dataset | Sequence[Dataset]") -> "Dataset":
        """Put the columns of other datasets beside these, for as many rows as the shortest has."""
        others = checks.one_or_more("datasets", datasets, _dataset)
        return self._joined(Zip(self._node, *(other._node for other in others)), others)

    def concat(self, datasets: "Dataset | Sequence[Dataset]") -> "Dataset":
        """Follow these rows with those of other datasets that have the same columns. So does `a + b`."""
        others, columns = checks.one_or_more("datasets", datasets, _dataset), self._node.columns
        for other in others:
            if set(other._node.columns) != set(columns):
                raise ValueError(
                    f"concat needs the same columns, got {list(columns)} and {other.get_col_names()}"
                )
            arguments.warn_of_other_labels(self._settings.classes, other._settings.classes)
        nodes = [o._node if o._node.columns == columns else Project(o._node, columns) for o in others]
        return self._joined(Concat(self._node, *nodes), others)

    def __add__(self, other: "Dataset | Sequence[Dataset]") -> "Dataset":
        return self.concat(other)

    def split(
        self, sizes: Sequence[float], randomize: bool = True, *, seed: int | None = None
    ) -> tuple["Dataset", ...]:
        """Parts that share no sample, nor copies of one. Each keeps its samples in every epoch and run.

        Args:
            sizes: Numbers of rows that add up to `len`, or fractions that add up to 1.
            randomize: False gives consecutive parts.
            seed: Picks the samples. By default it is the dataset's, else that of `set_seed`, else 0.
        """
        key = seed_key(seed) or self._settings.seed or common_seed()
        parts = splitting.split(self._node, sizes, randomize, key, self._workers())
        return tuple(self._with(part) for part in parts)

    def to_device(self, library: str, device: Any = None, *, columns: Columns | None = None) -> "Dataset":
        """Move rows to a device ahead of their use. A `map(op.batch)` after it augments there.

        Args:
            library: "cupy", "jax" or "torch".
            device: As that library names it, such as 1, "cuda:1" or a JAX sharding; by default its usual one.
            columns: Those to move; by default all. Strings stay on the host.
        """
        return self._with(ToDevice(self._node, library, device, self._existing("columns", columns)))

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

    def mean_std(
        self, column: str | None = None, *, channel_axis: int | None = None
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The mean and standard deviation of each channel over all rows, as `Normalize` takes them.

        Every pixel counts alike, so a large image counts for more than a small one.

        Args:
            column: By default the first.
            channel_axis: By default rows are images, (..., H, W, C) or (H, W).
        """
        if self._size == math.inf:
            raise ValueError("mean_std needs a dataset that ends; call it before repeat")
        name = self._node.columns[0] if column is None else checks.text("column", column)
        axis = None if channel_axis is None else checks.integer("channel_axis", channel_axis, -64, 63)
        measured = self.project(name).map(partial(statistics.moments_of, axis))

        def parts() -> Iterator[statistics.Moments]:
            total = None if self._size is None else int(self._size)
            with progress_bar("mean and std", total, "rows") as bar:
                for [cell] in measured._look(quiet=False):
                    bar.update()
                    yield cell["moments"]

        return statistics.combine(parts())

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

    def _with(self, node: Node, workers: int | None = None, **changes: Any) -> "Dataset":
        most = max(self._settings.workers or 0, arguments.worker_count(workers) or 0)
        return self._derived(node, self._settings._replace(workers=most or None, **changes))

    def _derived(self, node: Node, settings: Settings) -> "Dataset":
        return Dataset(node, settings)

    def _joined(self, node: Node, others: Sequence["Dataset"]) -> "Dataset":
        settings = [dataset._settings for dataset in (self, *others)]
        return self._with(
            node,
            max(s.workers or 0 for s in settings) or None,
            seed=next((s.seed for s in settings if s.seed), None),
            maps=max(s.maps for s in settings),
        )

    def _existing(self, argument: str, columns: Columns | None) -> Names:
        return arguments.existing(argument, columns, self._node.columns)

    def _caller(self, function: Callable[..., Any], workers: int | None, processes: bool = False) -> Caller:
        return Caller(function, OTHER_STEPS + self._node.depth, self._settings.seed, workers, processes)

    def _workers(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self._settings.workers or min(cores or 1, _MOST_DEFAULT_WORKERS)

    def _epochs(self, present: Callable[[Row], T], limit: int) -> Epochs[T]:
        return Epochs(
            self._node,
            self._settings.seed,
            self._workers(),
            lambda: self._progress,
            present,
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


class Source(Dataset):
    """A dataset as it is stored. Indexing makes it a source for torch's `DataLoader` or Grain as well."""

    def __getitem__(self, position: int) -> list[Any]:
        """The row at a position of the unshuffled order."""
        node = self._node
        if not isinstance(node, Indexed):
            raise TypeError("a dataset that streams from a generator or from text files cannot be indexed")
        if not checks.is_integer(position):
            raise TypeError(f"a dataset's index must be an int, got {position!r}")
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is out of range for {len(self)} rows")
        return list(node.read(None, node.sampler.unshuffled(position % len(self))))


def zip_datasets(datasets: Sequence[Dataset]) -> Dataset:
    """The columns of two or more datasets side by side; see `Dataset.zip`."""
    first, *others = checks.sequence("datasets", datasets, _dataset)
    return first.zip(others)


def _dataset(name: str, value: Any) -> Dataset:
    if not isinstance(value, Dataset):
        raise TypeError(f"{name} must be a dataset, got {value!r:.80}")
    return value
