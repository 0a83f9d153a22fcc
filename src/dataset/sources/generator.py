"""Rows that a user's code provides."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from ..._core import checks
from ..._core.dtypes import NUMBERS, TEXT, DTypeLike, dtype_name, parse_dtype
from .. import arguments
from ..arguments import Columns
from ..caching.fingerprints import NamingFiles
from ..calls import Caller
from ..nodes import Node
from ..rows import Names, Row, own_cell
from ..samples import Samples
from ..sampling import Indexed, Sampler
from ..seeds import SOURCE_STEP, seed_key
from .base import Indices, Source
from .in_memory import reader_settings
from .streaming import Streamed


class GeneratorDataset(Source):
    """Rows from an object of yours. A tuple or list holds a value for each column; anything else is one.

    Several columns may also come in a dict by name, as from a Hugging Face `Dataset`.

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
        sampler: Indices | None = None,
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
            order = Sampler(samples, num_samples, shuffle, sampler, num_shards, shard_id, key)
            caller = Caller(samples.read, SOURCE_STEP, key, num_parallel_workers, python_multiprocessing)
            node = Indexed(samples, names, order, caller)
        elif sampler is not None or num_shards is not None or shard_id is not None:
            raise ValueError("sampler, num_shards and shard_id need a source with __getitem__ and __len__")
        else:
            limit = None if num_samples is None else checks.count("num_samples", num_samples)
            node = Streamed(source, names, to_row, limit, key)
        super().__init__(node, reader_settings(key, num_parallel_workers))


class _Items(Samples):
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

    def recipe(self) -> Any:
        return NamingFiles(self._source)


def _as_row(names: Names, types: Sequence[str] | None, item: Any) -> Row:
    if isinstance(item, Mapping) and len(names) > 1:
        if missing := [name for name in names if name not in item]:
            raise ValueError(f"the source gave a dict of {list(item)}, without the column_names {missing}")
        item = [item[name] for name in names]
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
