"""The dataset that users hold: methods that add steps, and ways to iterate."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.files import PathLike
from .._core.progress import progress_bar
from ..functional.containers import Transforms
from . import arguments, splitting, statistics
from .arguments import MOST_ROWS, Columns
from .batching import Batch, BatchSize, Measured
from .bucketing import Buckets, Budget, Paddings, Rule
from .by_length import ByKnownLength, ByMeasuredLength, Lengths, length_along
from .caching.step import Cache
from .calls import Caller
from .devices import ToDevice
from .dropping import Filter, SkipErrors
from .expanding import FlatMap, listed_parts
from .grouping import GroupMap, segments, takes_group
from .mapping import Map, Operations, Project, layout_of
from .mixing import Mix
from .nodes import Node
from .ordering import Concat, Repeat, Shuffle, Window, Zip
from .rows import Names
from .running import Pipeline, Settings
from .seeds import OTHER_STEPS, common_seed, seed_key
from .stacking import ColumnPadding, PadInfo, paddings


class Dataset(Pipeline):
    """Rows of named columns. Methods return a new dataset, and nothing runs until one is iterated.

    Each iteration is a new epoch, with a new order and new draws. These depend on the seed, the epoch and
    the sample, and never on the number of workers. One pool of threads serves all steps; its size is the
    largest `num_parallel_workers` given to any of them, or else the number of cores, up to 8. The function
    of a step that was given 1 is never called twice at once.
    """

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
                takes the place of the dataset's in this step. An op that takes several samples, such as
                `Mosaic`, gets each row with random others; inside a `RandomApply` of its own, only some rows.
            input_columns: Passed as positional arguments. By default, the first column.
            output_columns: One name for each result; by default the inputs'. Results replace the inputs,
                or come first in the row if their number differs.
            named: Pass the columns, by default all, as named targets: `op(image=..., boxes=...)`. Where
                there are `boxes`, the result has the column `valid`.
            python_multiprocessing: Run the operations in spawned processes, for the sake of slow Python.
        """
        members = [operations] if callable(operations) else operations
        work = Operations(members)
        if len(parts := segments(members)) > 1:
            data, options = self, {"named": named, "python_multiprocessing": python_multiprocessing}
            for part in parts:
                outputs = output_columns if part is parts[-1] else None
                data = Dataset.map(data, part, input_columns, outputs, num_parallel_workers, **options)
            return data
        moving = [name for name in self._node.columns if name in ("boxes", "mask", "masks")]
        if self._settings.targets and moving and input_columns is None and not named:
            raise ValueError(
                f"pass named=True, so that the {' and '.join(moving)} can follow the image, or say which "
                "input_columns"
            )
        layout = layout_of(self._node.columns, input_columns, output_columns, named, work.kinds)
        rest = layout, self._settings.maps, self._settings.seed, num_parallel_workers, python_multiprocessing
        is_group = any(map(takes_group, members))
        step = GroupMap(self._node, members[0], *rest) if is_group else Map(self._node, work, *rest)
        return self._with(step, num_parallel_workers, maps=self._settings.maps + 1)

    def flat_map(
        self,
        function: Callable[..., Any],
        input_columns: Columns | None = None,
        output_columns: Columns | None = None,
        num_parallel_workers: int | None = None,
    ) -> "Dataset":
        """Make any number of rows of each row, such as the chunks of a long clip.

        The columns are named as for `map`, and those that are no inputs are copied into each new row.

        Args:
            function: Yields, or returns a list of, what a function in `map` would return. It may also return
                a dataset.
        """
        parts = partial(listed_parts, arguments.function("function", function))
        layout = layout_of(self._node.columns, input_columns, output_columns)
        step = FlatMap(self._node, self._caller(parts, num_parallel_workers), layout)
        return self._with(step, num_parallel_workers)

    def cache(self, folder: PathLike | None = None, *, version: str | int | None = None) -> "Dataset":
        """Keep each sample's row once it has been computed. The order, and later steps, still vary by epoch.

        No earlier step may be random. A row is computed again if a file that it came from has changed.

        Args:
            folder: Keep the rows there and not in memory, for all processes and later runs that have the same
                source and the same steps.
            version: Change it when the rows depend on something unseen, such as a file that a function opens.
        """
        return self._with(Cache(self._node, folder, version))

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
        node, padded = self._padding(pad_info, lengths)
        step = Batch(node, batch_size, drop_remainder, padded)
        return self._with(step, num_parallel_workers, batch_size=-1 if callable(batch_size) else batch_size)

    def bucket_batch_by_length(
        self,
        column_names: Columns,
        bucket_boundaries: Sequence[int],
        bucket_batch_sizes: Sequence[int],
        element_length_function: Callable[..., Any] | None = None,
        pad_info: PadInfo | None = None,
        pad_to_bucket_boundary: bool = False,
        drop_remainder: bool = False,
        *,
        known_lengths: Lengths | None = None,
        lengths: str | None = None,
    ) -> "Dataset":
        """Sort rows into buckets by their length, and give a padded batch whenever a bucket is full.

        Args:
            column_names: Passed to `element_length_function`. Without one, the first axis is the length.
            bucket_boundaries: Rising. Each is the least length of the next bucket.
            bucket_batch_sizes: One for each bucket, so one more than there are boundaries.
            pad_info: As for `padded_batch`, but None pads every column.
            pad_to_bucket_boundary: Pad the axes that are None in `pad_info` to the boundary less one.
            known_lengths: As for `batch_by_length`.
            lengths: As for `padded_batch`.
        """
        columns = self._existing("column_names", arguments.names("column_names", column_names))
        if element_length_function is None and len(columns) > 1:
            raise ValueError(f"the column_names {list(columns)} need an element_length_function")
        measure = arguments.function("element_length_function", element_length_function or len)
        rule = Buckets(bucket_boundaries, bucket_batch_sizes, pad_to_bucket_boundary, drop_remainder)
        return self._by_length(rule, measure, columns, known_lengths, pad_info, lengths)

    def batch_by_length(
        self,
        budget: float,
        column: str | None = None,
        *,
        axis: int = -1,
        known_lengths: Lengths | None = None,
        lengths: str | None = None,
        pad_info: PadInfo | None = None,
        buffer_size: int = 1000,
    ) -> "Dataset":
        """Padded batches of rows of like length, whose longest length times rows is within `budget`.

        Args:
            column: Its `axis` is the length. By default the first column.
            known_lengths: The length of each sample of the source, in any unit, or the name of the source's
                column that holds it. Then all shards get equally many batches.
            lengths: As for `padded_batch`.
            pad_info: As for `padded_batch`, but None pads every column.
            buffer_size: Without `known_lengths`, so many rows at a time are computed, held and sorted.
        """
        columns = self._existing("column", self._node.columns[0] if column is None else [column])
        measure = partial(length_along, checks.integer("axis", axis, -64, 63))
        return self._by_length(
            Budget(budget, buffer_size), measure, columns, known_lengths, pad_info, lengths
        )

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
        others = checks.one_or_more("datasets", datasets, _dataset)
        return self._joined(Concat(*self._aligned("concat", others)), others)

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

        For a CUDA device the copies go through pinned memory, on a stream of their own. A row is safe to use
        on the stream that is current when it is taken.

        Args:
            library: "cupy", "jax" or "torch".
            device: As that library names it, such as 1, "cuda:1" or a JAX sharding; by default its usual one.
            columns: Those to move; by default all. Strings stay on the host.
        """
        return self._with(ToDevice(self._node, library, device, self._existing("columns", columns)))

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

    def _padding(self, pad_info: PadInfo | None, lengths: str | None) -> tuple[Node, Paddings]:
        """The node whose rows are to be padded, and how."""
        padded = paddings(pad_info, self._node.columns)
        if lengths is None:
            return self._node, padded
        [name] = self._existing("lengths", checks.text("lengths", lengths))
        padded[name] = padded.get(name, ColumnPadding())._replace(is_measured=True)
        return Measured(self._node, name, padded[name]), padded

    def _by_length(
        self,
        rule: Rule,
        measure: Callable[..., Any],
        columns: Names,
        known: Lengths | None,
        pad_info: PadInfo | None,
        lengths: str | None,
    ) -> "Dataset":
        node, padded = self._padding({} if pad_info is None else pad_info, lengths)
        if known is not None:
            return self._with(ByKnownLength(node, rule, padded, known), batch_size=-1)
        step = ByMeasuredLength(node, rule, padded, self._caller(measure, None), columns, self._settings.seed)
        return self._with(step, batch_size=-1)

    def _with(self, node: Node, workers: int | None = None, **changes: Any) -> "Dataset":
        most = max(self._settings.workers or 0, arguments.worker_count(workers) or 0)
        return self._derived(node, self._settings._replace(workers=most or None, **changes))

    def _derived(self, node: Node, settings: Settings) -> "Dataset":
        return Dataset(node, settings)

    def _aligned(self, step: str, others: Sequence["Dataset"]) -> list[Node]:
        """The nodes of all, with their columns in one order."""
        columns = self._node.columns
        for other in others:
            if set(other._node.columns) != set(columns):
                raise ValueError(
                    f"{step} needs the same columns, got {list(columns)} and {other.get_col_names()}"
                )
            arguments.warn_of_other_labels(step, self._settings.classes, other._settings.classes)
        nodes = [data._node for data in (self, *others)]
        return [node if node.columns == columns else Project(node, columns) for node in nodes]

    def _joined(self, node: Node, others: Sequence["Dataset"]) -> "Dataset":
        settings = [dataset._settings for dataset in (self, *others)]
        return self._with(
            node,
            max(s.workers or 0 for s in settings) or None,
            seed=next((s.seed for s in settings if s.seed), None),
            maps=max(s.maps for s in settings),
        )

    def _caller(self, function: Callable[..., Any], workers: int | None, processes: bool = False) -> Caller:
        return Caller(function, OTHER_STEPS + self._node.depth, self._settings.seed, workers, processes)


def zip_datasets(datasets: Sequence[Dataset]) -> Dataset:
    """The columns of two or more datasets side by side; see `Dataset.zip`."""
    first, *others = checks.sequence("datasets", datasets, _dataset)
    return first.zip(others)


def mix(
    datasets: Sequence[Dataset], weights: Sequence[float] | None = None, num_samples: int | None = None
) -> Dataset:
    """Rows of datasets with the same columns, shuffled together. One that runs out starts another lap.

    Args:
        weights: The share of the rows that each gives, whatever its size. By default they are equal.
        num_samples: The rows in an epoch. By default, as many as the datasets have together.

    >>> few, many = ap.dataset.NumpySlicesDataset([0]), ap.dataset.NumpySlicesDataset([1] * 7)
    >>> sorted(int(n) for [n] in ap.dataset.mix([few, many], [3, 1]))
    [0, 0, 0, 0, 0, 0, 1, 1]
    """
    first, *others = given = checks.sequence("datasets", datasets, _dataset)
    seed = next((data._settings.seed for data in given if data._settings.seed), None)
    return first._joined(Mix(first._aligned("mix", others), weights, num_samples, seed), others)


def _dataset(name: str, value: Any) -> Dataset:
    if not isinstance(value, Dataset):
        raise TypeError(f"{name} must be a dataset, got {value!r:.80}")
    return value
