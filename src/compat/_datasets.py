"""The datasets, with what MindSpore's scripts expect of them beyond `arrayprep.dataset`."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import dataset
from .._core import checks
from ..dataset.arguments import Columns
from ..dataset.iterators import Epochs, Rows
from ..dataset.nodes import Node
from ..dataset.ordering import Repeat
from ..dataset.running import Settings
from ..dataset.stacking import PadInfo
from ._tables import CSVSource, ManifestSource

Kind = TypeVar("Kind", bound=type)

_TUNING = ("cache", "offload")
_ONLY_NONE = ("batch_sampler", "callbacks", "collate_fn", "decrypt")


class Tensor(np.ndarray[Any, Any]):
    """A NumPy array that stands in for MindSpore's tensor in a row."""

    def asnumpy(self) -> NDArray[Any]:
        """The same values as a plain array."""
        return np.asarray(self)

    numpy = asnumpy

    def __getitem__(self, index: Any) -> Any:
        return _viewed(Tensor, super().__getitem__(index))


class DatasetCache:
    """Accepted as `cache=`, and ignored: nothing is cached."""

    def __init__(self, session_id: int, *args: Any, **kwargs: Any) -> None:
        self.session_id = session_id


class Dataset(dataset.Dataset):
    """A dataset whose rows have `asnumpy`, unless the iterator is made with `output_numpy=True`."""

    def map(
        self, *args: Any, column_order: Columns | None = None, max_rowsize: Any = None, **kwargs: Any
    ) -> dataset.Dataset:
        """`Dataset.map`, and then `project(column_order)`, which MindSpore takes as the fourth argument."""
        if args[3:] and not checks.is_integer(args[3]):
            column_order, args = args[3] or column_order, args[:3] + args[4:]
        return _ordered(super().map(*args, **_without_tuning(kwargs)), column_order)

    def batch(
        self,
        *args: Any,
        column_order: Columns | None = None,
        pad_info: PadInfo | None = None,
        max_rowsize: Any = None,
        **kwargs: Any,
    ) -> dataset.Dataset:
        """`Dataset.batch`, or with `pad_info` `padded_batch`, and then `project(column_order)`."""
        batch = super().batch if pad_info is None else partial(self.padded_batch, pad_info=pad_info)
        return _ordered(batch(*args, **_without_tuning(kwargs)), column_order)

    def flat_map(self, func: Callable[[list[Any]], dataset.Dataset]) -> dataset.Dataset:  # type: ignore[override]
        """The datasets that `func` makes of each row, end to end. It runs at once, and gets lists."""
        rows = self.create_tuple_iterator(num_epochs=1, output_numpy=True)
        parts = [func(row) for row in rows]
        if not parts or not all(isinstance(part, dataset.Dataset) for part in parts):
            raise TypeError(
                f"flat_map needs rows, and a func that returns a dataset for each, got {parts!r:.80}"
            )
        joined = parts[0].concat(parts[1:]) if parts[1:] else parts[0]
        return Dataset(joined._node, joined._settings)

    def get_repeat_count(self) -> int:
        """The count of the last `repeat`: 1 without one, and -1 if it has no end."""
        node = self._node
        while node.parents and not isinstance(node, Repeat):
            node = node.parents[0]
        return node.laps or -1 if isinstance(node, Repeat) else 1

    def apply(self, apply_func: Callable[["Dataset"], "Dataset"]) -> "Dataset":
        """The dataset that `apply_func` makes of this one."""
        return apply_func(self)

    def __iter__(self) -> Rows[list[Any]]:
        return iter(self.create_tuple_iterator())

    def create_tuple_iterator(
        self,
        columns: Columns | None = None,
        num_epochs: int = -1,
        output_numpy: bool = False,
        do_copy: bool = False,
    ) -> Epochs[list[Any]]:
        """An iterator over rows as lists. Each `for` loop over it runs to the end of an epoch."""
        rows = super().create_tuple_iterator(columns, num_epochs)
        return rows._converted(partial(_viewed, np.ndarray if output_numpy else Tensor))

    def create_dict_iterator(
        self, num_epochs: int = -1, output_numpy: bool = False, do_copy: bool = False
    ) -> Epochs[dict[str, Any]]:
        """As `create_tuple_iterator`, with each row as a dict by column name."""
        rows = super().create_dict_iterator(num_epochs)
        return rows._converted(partial(_viewed, np.ndarray if output_numpy else Tensor))

    def _derived(self, node: Node, settings: Settings) -> "Dataset":
        return Dataset(node, settings)


def _followed_by(*names: str) -> Callable[[Kind], Kind]:
    """Give a source the positional arguments that MindSpore has after ours. Any that we lack is dropped."""

    def extend(kind: Kind) -> Kind:
        initialise = kind.__init__  # type: ignore[misc]
        ours = signature(initialise).parameters
        following = [
            Parameter(
                name, Parameter.POSITIONAL_OR_KEYWORD, default=ours[name].default if name in ours else None
            )
            for name in names
        ]
        parameters = [p for p in ours.values() if p.name not in names] + following
        theirs = Signature(sorted(parameters, key=lambda p: p.kind))

        @wraps(initialise)
        def with_theirs(*args: Any, **kwargs: Any) -> None:
            initialise(**_without_tuning(theirs.bind(*args, **kwargs).arguments))

        vars(with_theirs)["__signature__"] = theirs
        kind.__init__ = with_theirs  # type: ignore[misc]
        return kind

    return extend


@_followed_by("cache", "extra_metadata", "decrypt")
class CocoDataset(Dataset, dataset.CocoDataset):
    """See `arrayprep.dataset.CocoDataset`."""


@_followed_by("cache")
class CSVDataset(Dataset, CSVSource):
    """The rows of CSV files. It needs the `tables` extra; `arrayprep.dataset.TableDataset` does more.

    Args:
        column_defaults: An int, float or string for each column, which makes it int32, float32 or text, and
            stands in for a missing number. By default all columns are text.
        column_names: For files without a header.
    """


@_followed_by("cache")
class Cifar10Dataset(Dataset, dataset.Cifar10Dataset):
    """See `arrayprep.dataset.Cifar10Dataset`."""


@_followed_by("cache")
class Cifar100Dataset(Dataset, dataset.Cifar100Dataset):
    """See `arrayprep.dataset.Cifar100Dataset`."""


@_followed_by("batch_sampler", "collate_fn")
class GeneratorDataset(Dataset, dataset.GeneratorDataset):
    """See `arrayprep.dataset.GeneratorDataset`."""


@_followed_by("cache", "decrypt")
class ImageFolderDataset(Dataset, dataset.ImageFolderDataset):
    """See `arrayprep.dataset.ImageFolderDataset`."""


@_followed_by("cache")
class ManifestDataset(Dataset, ManifestSource):
    """Rows of `image` and `label` (int32; a vector if there are several) from a ModelArts manifest.

    Each line is a JSON object with a `source`, a `usage`, and a `name` in each member of `annotation`.
    The classes of the chosen usage are numbered in sorted order. Images without a class are left out.
    """


@_followed_by("cache")
class MnistDataset(Dataset, dataset.MnistDataset):
    """See `arrayprep.dataset.MnistDataset`."""


class NumpySlicesDataset(Dataset, dataset.NumpySlicesDataset):
    """See `arrayprep.dataset.NumpySlicesDataset`."""


@_followed_by("cache")
class TextFileDataset(Dataset, dataset.TextFileDataset):
    """See `arrayprep.dataset.TextFileDataset`."""


def _without_tuning(arguments: dict[str, Any]) -> dict[str, Any]:
    for name in _ONLY_NONE:
        if arguments.get(name) is not None:
            raise ValueError(f"{name} is not supported, and must be None")
    return {name: value for name, value in arguments.items() if name not in _TUNING + _ONLY_NONE}


def _ordered(data: dataset.Dataset, column_order: Columns | None) -> dataset.Dataset:
    return data if column_order is None else data.project(column_order)


def _viewed(kind: type[Any], value: Any) -> Any:
    """NumPy's arrays and scalars, and PIL images, as arrays of `kind`, also inside a list or dict."""
    if isinstance(value, list):
        return [_viewed(kind, item) for item in value]
    if isinstance(value, dict):
        return {key: _viewed(kind, item) for key, item in value.items()}
    return np.asarray(value).view(kind) if hasattr(type(value), "__array_interface__") else value
