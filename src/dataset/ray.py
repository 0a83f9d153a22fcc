"""Run pipelines on a cluster with Ray Data. It needs the `ray` extra, and a Ray that the caller has started.

Keys follow from the row, so results equal the local run's however Ray partitions or retries the work.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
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
from .in_memory import own_cell
from .mapping import Map, Operations, layout_of
from .nodes import Epoch, Node
from .pool import Pool
from .rows import Job, Names, Row, numbered
from .sampling import Indexed
from .seeds import Seeds, common_seed, seed_key

__all__ = ["map_batches", "to_ray"]

RayDataset = Any
Batch = Mapping[str, NDArray[Any]]


def to_ray(dataset: Dataset, *, epoch: int = 0, id_column: str = "sample", **options: Any) -> RayDataset:
    """One epoch of a dataset as a Ray dataset. Its workers read the files, so they need the same paths.

    Args:
        dataset: An indexable source and steps that treat each row alone: `map`, `filter`, `skip_errors`,
            `project`, `rename` and `split`. Leave batching and the like to Ray.
        id_column: A new column with each sample's number, since Ray does not keep rows in order.
        options: For Ray's `map_batches`. `override_num_blocks` sets the number of partitions.
    """
    if not isinstance(dataset, Dataset):
        raise TypeError(f"dataset must be one of arrayprep's, got {dataset!r:.80}")
    node, seed = dataset._node, dataset._settings.seed
    if not node.row_by_row:
        raise ValueError(
            "to_ray takes an indexable source and steps that treat each row alone: map, filter, skip_errors, "
            "project, rename and split. Batch, shuffle, repeat or take the Ray dataset instead"
        )
    if checks.text("id_column", id_column) in node.columns:
        raise ValueError(f"the dataset has a column {id_column!r}; pass another id_column")
    seeds, source = _seeds(seed, epoch), node
    while not isinstance(source, Indexed):
        [source] = source.parents
    order = source.sampler.order(seeds)
    rows = require("ray.data", "ray").range(
        len(order), override_num_blocks=options.pop("override_num_blocks", None)
    )
    return rows.map_batches(_as_task(partial(_read, node, seeds, order, id_column)), **_in_numpy(options))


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


def _read(node: Node, seeds: Seeds, order: NDArray[np.int64], id_column: str, batch: Batch) -> Batch:
    rows = _run(node, seeds, order[batch["id"]].tolist())
    return _as_batch((*node.columns, id_column), ((*row, job.identity[0]) for job, row in rows))


def _run(node: Node, seeds: Seeds, samples: Sequence[int] | None) -> list[tuple[Job, Row]]:
    with Pool(1) as pool:  # Ray runs a task on each core.
        return [(job, job.run()) for job in node.jobs(Epoch(seeds, seeds, pool, {}, samples))]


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
    return {"batch_size": 64} | options | {"batch_format": "numpy"}


def _plain_text(cell: Any) -> Any:
    if not (isinstance(cell, np.ndarray) and cell.dtype.kind in "TU"):
        return cell
    return cell.item() if cell.ndim == 0 else np.array(cell.tolist(), str).reshape(cell.shape)
