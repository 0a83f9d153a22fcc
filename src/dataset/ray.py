"""Run pipelines on a cluster with Ray Data. It needs the `ray` extra, and a Ray that the caller has started.

Keys follow from the row, so results equal the local run's however Ray partitions or retries the work.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.extras import require
from .._core.keys import Key
from .._core.streams import GLOBAL_STREAM
from ..functional.containers import Transforms
from ..functional.stages.columns import are_alike
from . import arguments
from .arguments import Columns
from .base import Dataset
from .mapping import Map, Operations, layout_of
from .nodes import Epoch, Node
from .pool import Pool
from .rows import Job, Names, Row, numbered, own_cell
from .sampling import Indexed
from .seeds import Seeds, common_seed, seed_key

__all__ = ["map_batches", "to_ray"]

RayDataset = Any
Batch = Mapping[str, NDArray[Any]]

_ROWS_AT_ONCE = 64


def to_ray(dataset: Dataset, *, epoch: int = 0, id_column: str = "sample", **options: Any) -> RayDataset:
    """One epoch of a dataset as a Ray dataset. Its workers read the files, so they need the same paths.

    Args:
        dataset: Any whose rows can be counted ahead; or an indexable source and steps that treat each row
            alone: `map`, `flat_map`, `filter`, `skip_errors`, `cache`, `project`, `rename` and `split`.
        id_column: A new column, since Ray does not keep rows in order. After those steps alone it holds each
            sample's number, and otherwise each row's place in the epoch.
        options: For Ray's `map_batches`. `override_num_blocks` sets the number of partitions.
    """
    if not isinstance(dataset, Dataset):
        raise TypeError(f"dataset must be one of arrayprep's, got {dataset!r:.80}")
    if checks.text("id_column", id_column) in dataset._node.columns:
        raise ValueError(f"the dataset has a column {id_column!r}; pass another id_column")
    count, task = tasks_of(dataset, epoch, id_column, options.pop("batch_size", _ROWS_AT_ONCE))
    rows = require("ray.data", "ray").range(
        count, override_num_blocks=options.pop("override_num_blocks", None)
    )
    return rows.map_batches(task, **_in_numpy(options | {"batch_size": None}))


def tasks_of(
    dataset: Dataset, epoch: int, id_column: str, batch_size: int | None
) -> tuple[int, Callable[[Batch], Iterator[Batch]]]:
    """How many positions the epoch has, and the function from a block of them, as `id`, to batches."""
    node, seeds = dataset._node, _seeds(dataset._settings.seed, epoch)
    source, order = node.upstream()[-1], None
    if node.row_by_row and isinstance(source, Indexed):
        count: float | None = len(order := source.sampler.order(seeds))
    else:
        with Pool(1) as pool:
            count = node.count(Epoch(seeds, seeds, pool, {}))
    if count is None or count == math.inf or (order is None and node.generated):
        raise ValueError(
            "to_ray needs rows that can be counted ahead, or an indexable source and steps that "
            "treat each row "
            "alone, such as map and filter. Batch, shuffle, repeat or take the Ray dataset instead"
        )
    names = (*node.columns, id_column)

    def arrayprep(block: Batch) -> Iterator[Batch]:  # Ray shows this name.
        positions = block["id"] if block else np.arange(0)
        rows = (
            _by_position(node, seeds, positions)
            if order is None
            else _by_sample(node, seeds, order[positions])
        )
        while batch := _as_batch(names, islice(rows, batch_size)):
            yield batch

    return int(count), arrayprep


def map_batches(
    ray_dataset: RayDataset,
    operations: Callable[..., Any] | Transforms,
    input_columns: Columns,
    output_columns: Columns | None = None,
    *,
    id_column: str,
    seed: int | None = None,
    epoch: int = 0,
    step: int = 0,
    named: bool = False,
    **options: Any,
) -> RayDataset:
    """`Dataset.map` for the rows of a Ray dataset.

    Args:
        id_column: Holds an integer of each row's own, from 0 up. It stands for the sample's index.
        seed: Stands for the dataset's seed. Without it or a seeded op, one key is drawn for this call.
        step: How many maps come before this one. Two maps with the same seed and step share their draws.
        options: For Ray's `map_batches`.
    """
    work = Operations([operations] if callable(operations) else operations)
    inputs = arguments.names("input_columns", input_columns)
    key = seed_key(seed)
    seeds = _seeds(key, epoch)
    step, id_column = checks.integer("step", step), checks.text("id_column", id_column)

    def transform(batch: Batch) -> Batch:
        source = _Given(batch, id_column)
        layout = layout_of(source.columns, inputs, output_columns, named, work.kinds)
        node = Map(source, work, layout, step, key)
        return _as_batch(node.columns, (row for _, row in _run(node, seeds, None)))

    return ray_dataset.map_batches(_as_task(transform), **_in_numpy(options))


class _Given(Node):
    """The rows of a batch from Ray."""

    def __init__(self, batch: Batch, id_column: str) -> None:
        self.columns, self._batch = tuple(batch), batch
        self._ids = batch[arguments.existing("id_column", id_column, self.columns)[0]]
        if self._ids.dtype.kind not in "iu" or self._ids.ndim != 1 or (self._ids < 0).any():
            raise ValueError(f"id_column {id_column!r} must hold integers from 0 up, got {self._ids!r:.80}")
        self.size = len(self._ids)

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        for position, number in enumerate(self._ids[start:].tolist(), start):
            yield Job(self._row, position, (number,), numbered, number)

    def _row(self, position: int) -> Row:
        return tuple(_cell(column[position]) for column in self._batch.values())


def _seeds(seed: Key | None, epoch: int) -> Seeds:
    number = checks.integer("epoch", epoch)
    return Seeds(number, seed.fold_in(number) if seed else GLOBAL_STREAM.next_key(), common_seed())


def _as_task(function: Callable[[Batch], Batch]) -> Callable[[Batch], Iterator[Batch]]:
    def arrayprep(batch: Batch) -> Iterator[Batch]:  # Ray shows this name.
        if batch and (result := function(batch)):
            yield result

    return arrayprep


def _by_sample(node: Node, seeds: Seeds, samples: NDArray[np.int64]) -> Iterator[Row]:
    return ((*row, job.identity[0]) for job, row in _run(node, seeds, samples))


def _by_position(node: Node, seeds: Seeds, positions: NDArray[np.int64]) -> Iterator[Row]:
    """The epoch is resumed at each stretch of them."""
    for stretch in np.split(positions, np.flatnonzero(np.diff(positions) != 1) + 1) if len(positions) else ():
        rows = _run(node, seeds, None, int(stretch[0]))
        yield from ((*row, position) for position, (_, row) in zip(stretch.tolist(), rows, strict=False))


def _run(
    node: Node, seeds: Seeds, samples: NDArray[np.int64] | None, start: int = 0
) -> Iterator[tuple[Job, Row]]:
    with Pool(1) as pool:  # Ray runs a task on each core.
        for job in node.jobs(Epoch(seeds, seeds, pool, {}, samples), start):
            yield job, job.run()


def _cell(value: Any) -> Any:
    # As an array of strings, a file's bytes would lose their last zeros on the way back.
    return value if isinstance(value, bytes) else own_cell(value)


def _as_batch(names: Names, rows: Iterable[Row]) -> Batch:
    return {name: _as_column(values) for name, values in zip(names, zip(*rows, strict=True), strict=False)}


def _as_column(values: Sequence[Any]) -> NDArray[Any]:
    cells: list[Any] = [
        value if isinstance(value, dict | bytes | None) else np.asarray(value) for value in values
    ]
    # Ray misreads NumPy's strings of varying length, and pads those of fixed length to the longest.
    cells = [_plain_text(cell) for cell in cells]
    if are_alike(cells):
        return np.stack(cells)
    return np.fromiter(cells, object, len(cells))


def _in_numpy(options: dict[str, Any]) -> dict[str, Any]:
    return {"batch_size": _ROWS_AT_ONCE} | options | {"batch_format": "numpy"}


def _plain_text(cell: Any) -> Any:
    if not (isinstance(cell, np.ndarray) and cell.dtype.kind in "TU"):
        return cell
    return cell.item() if cell.ndim == 0 else np.array(cell.tolist(), str).reshape(cell.shape)
