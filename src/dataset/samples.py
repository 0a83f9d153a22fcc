"""What the engine asks of a source whose samples are numbered."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .rows import Row

_LONGEST_PATH = 1024


class Blocks(NamedTuple):
    """Samples that can only be read a block at a time: where each block ends, and how many fit in memory."""

    ends: NDArray[np.int64]
    at_once: int


class Origins(ABC):
    """Where the samples come from, so that a cache can tell when one has changed."""

    @abstractmethod
    def __len__(self) -> int: ...

    def recipe(self) -> Any:
        """All that decides the rows, but for the contents of `files`."""
        return self

    def files(self, index: int) -> list[str]:
        """The files that the sample is read from, or that it names for a later step. They need not exist."""
        return []

    def checksum(self, index: int) -> int:
        """Of data that its owner may change in place."""
        return 0


class Samples(Origins):
    """Samples that can be read in any order, from any thread."""

    blocks: Blocks | None = None

    @abstractmethod
    def read(self, index: int) -> Row: ...

    def describe(self, index: int) -> str:
        """Where the sample comes from, such as its file; or nothing."""
        return ""

    def column(self, name: str) -> Any:
        """A value for each sample, if they can be had without reading whole rows."""
        raise ValueError(f"this source cannot list a column {name!r}; pass a value for each sample instead")


def possible_paths(cells: Iterable[Any]) -> list[str]:
    """The strings among the cells that end as file names do."""
    texts = [x.item() for x in cells if isinstance(x, np.ndarray) and x.ndim == 0 and x.dtype.kind in "UT"]
    return [
        text
        for text in texts
        if len(text) < _LONGEST_PATH and text.rpartition(".")[2].isalnum() and "." in text
    ]
