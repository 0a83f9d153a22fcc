"""The datasets, with what MindSpore's scripts expect of them beyond `arrayprep.dataset`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import dataset
from ..dataset.arguments import Columns
from ..dataset.base import Settings
from ..dataset.iterators import Epochs, Rows
from ..dataset.nodes import Node


class Tensor(np.ndarray[Any, Any]):
    """A NumPy array that stands in for MindSpore's tensor in a row."""

    def asnumpy(self) -> NDArray[Any]:
        """The same values as a plain array."""
        return np.asarray(self)

    numpy = asnumpy

    def __getitem__(self, index: Any) -> Any:
        return _viewed(Tensor, super().__getitem__(index))


class Dataset(dataset.Dataset):
    """A dataset whose rows have `asnumpy`, unless the iterator is made with `output_numpy=True`."""

    def map(
        self, *args: Any, column_order: Columns | None = None, max_rowsize: Any = None, **kwargs: Any
    ) -> dataset.Dataset:
        """`Dataset.map`, and then `project(column_order)`. Rows may have any size."""
        return _ordered(super().map(*args, **kwargs), column_order)

    def batch(
        self, *args: Any, column_order: Columns | None = None, max_rowsize: Any = None, **kwargs: Any
    ) -> dataset.Dataset:
        """`Dataset.batch`, and then `project(column_order)`. Rows may have any size."""
        return _ordered(super().batch(*args, **kwargs), column_order)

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


class CocoDataset(Dataset, dataset.CocoDataset):
    """See `arrayprep.dataset.CocoDataset`."""


class GeneratorDataset(Dataset, dataset.GeneratorDataset):
    """See `arrayprep.dataset.GeneratorDataset`."""


class ImageFolderDataset(Dataset, dataset.ImageFolderDataset):
    """See `arrayprep.dataset.ImageFolderDataset`."""


class NumpySlicesDataset(Dataset, dataset.NumpySlicesDataset):
    """See `arrayprep.dataset.NumpySlicesDataset`."""


class TextFileDataset(Dataset, dataset.TextFileDataset):
    """See `arrayprep.dataset.TextFileDataset`."""


def _ordered(data: dataset.Dataset, column_order: Columns | None) -> dataset.Dataset:
    return data if column_order is None else data.project(column_order)


def _viewed(kind: type[Any], value: Any) -> Any:
    """NumPy's arrays and scalars, and PIL images, as arrays of `kind`, also inside a list or dict."""
    if isinstance(value, list):
        return [_viewed(kind, item) for item in value]
    if isinstance(value, dict):
        return {key: _viewed(kind, item) for key, item in value.items()}
    return np.asarray(value).view(kind) if hasattr(type(value), "__array_interface__") else value
