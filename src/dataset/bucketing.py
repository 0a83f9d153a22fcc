"""Rules that put rows of like length into one batch."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.keys import Key
from .seeds import permutation
from .stacking import ColumnPadding

T = TypeVar("T")
Paddings: TypeAlias = dict[str, ColumnPadding]

_MOST_ROWS = 2**31


class Rule(ABC):
    """A rule gives each length a *grade*, a whole number, and then forms batches from the grades alone.

    Attributes:
        limit: No row may be longer.
    """

    label: str
    limit: float = np.inf
    drop_remainder = False

    @abstractmethod
    def grades(self, lengths: NDArray[np.float64]) -> NDArray[np.int64]: ...

    @abstractmethod
    def batches(
        self, rows: Iterable[tuple[int, T]], key: Key | None, whole: bool
    ) -> Iterator[list[tuple[int, T]]]:
        """Group rows, each of which comes after its grade.

        Args:
            key: Orders the batches, if the rule would give them sorted.
            whole: Whether it may hold all rows at once.
        """

    @abstractmethod
    def too_long(self, length: float) -> str:
        """Why a row beyond the limit cannot be taken."""

    def paddings(self, given: Paddings, grade: int) -> Paddings:
        return given


class Buckets(Rule):
    """A row's grade is the number of its bucket."""

    def __init__(
        self, boundaries: Sequence[int], sizes: Sequence[int], pad_to_boundary: bool, drop_remainder: bool
    ) -> None:
        self._boundaries = checks.sequence("bucket_boundaries", boundaries, checks.count)
        if any(low >= high for low, high in pairwise(self._boundaries)):
            raise ValueError(f"bucket_boundaries must rise, got {list(self._boundaries)}")
        self._sizes = checks.sequence("bucket_batch_sizes", sizes, checks.count, (len(self._boundaries) + 1,))
        self._pad_to_boundary = checks.flag("pad_to_bucket_boundary", pad_to_boundary)
        self.drop_remainder = checks.flag("drop_remainder", drop_remainder)
        self.limit = self._boundaries[-1] - 1 if pad_to_boundary else np.inf
        self.label = f"buckets {list(self._boundaries)} of {list(self._sizes)}"
        self.label += ", drop_remainder" if drop_remainder else ""

    def grades(self, lengths: NDArray[np.float64]) -> NDArray[np.int64]:
        return np.searchsorted(self._boundaries, lengths, "right")

    def batches(
        self, rows: Iterable[tuple[int, T]], key: Key | None, whole: bool
    ) -> Iterator[list[tuple[int, T]]]:
        buckets: list[list[tuple[int, T]]] = [[] for _ in self._sizes]
        for row in rows:
            (bucket := buckets[row[0]]).append(row)
            if len(bucket) == self._sizes[row[0]]:
                buckets[row[0]] = []
                yield bucket
        if not self.drop_remainder:
            yield from filter(None, buckets)

    def too_long(self, length: float) -> str:
        return f"its length of {length:g} lies in the last bucket, which has no boundary to pad to"

    def paddings(self, given: Paddings, grade: int) -> Paddings:
        if not self._pad_to_boundary:
            return given
        most = self._boundaries[grade] - 1
        return {
            name: padding._replace(shape=padding.shape and tuple(n or most for n in padding.shape))
            for name, padding in given.items()
        }


class Budget(Rule):
    """A row's grade is how many of its length fit the budget.

    Rows of one grade keep their shuffled order, so batches differ between epochs while their number does not.
    """

    def __init__(self, budget: float, buffer_size: int) -> None:
        self.limit, self._buffer_size = (
            checks.positive("budget", budget),
            checks.count("buffer_size", buffer_size),
        )
        self.label = f"budget {self.limit:.17g} in {self._buffer_size}"

    def grades(self, lengths: NDArray[np.float64]) -> NDArray[np.int64]:
        fitting: NDArray[Any] = self.limit / np.maximum(lengths, self.limit / _MOST_ROWS)
        return fitting.astype(np.int64)

    def batches(
        self, rows: Iterable[tuple[int, T]], key: Key | None, whole: bool
    ) -> Iterator[list[tuple[int, T]]]:
        rest = iter(rows)
        for number in count():
            if not (
                held := sorted(islice(rest, None if whole else self._buffer_size), key=lambda row: row[0])
            ):
                return
            batches, start = [], 0
            while start < len(held):
                batches.append(held[start : start + held[start][0]])
                start += len(batches[-1])
            yield from (batches[i] for i in permutation(key.nth(number), len(batches))) if key else batches

    def too_long(self, length: float) -> str:
        return f"its length of {length:g} is beyond the budget of {self.limit:g}; crop it or leave it out"
