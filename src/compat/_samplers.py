"""MindSpore's sampler classes, as functions that make a value for a source's `sampler`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.keys import Key
from ..dataset.samplers import (
    Draw,
    DrawnSampler,
    amounts,
    class_numbers,
    digest,
    for_each,
    optional_count,
    weighted,
)
from ..dataset.samples import Samples
from ..dataset.sampling import Selection, SizedSampler
from ..dataset.seeds import permutation


class Sampler(SizedSampler):
    """The base for a sampler of yours, whose `__iter__` may read `self.dataset_size`."""


def SequentialSampler(start_index: int | None = None, num_samples: int | None = None) -> Selection:
    """The samples in order, from `start_index` on."""
    start = 0 if start_index is None else checks.integer("start_index", start_index)
    return Selection(slice(start, None) if start else None, False, num_samples)


def RandomSampler(replacement: bool = False, num_samples: int | None = None) -> Selection | DrawnSampler:
    """A new order in each epoch or, with `replacement`, new draws."""
    if checks.flag("replacement", replacement):
        return _FirstWeights(None, num_samples, True)
    return Selection(None, True, num_samples)


def WeightedRandomSampler(
    weights: Sequence[float] | float, num_samples: int | None = None, replacement: bool = True
) -> DrawnSampler:
    """`arrayprep.dataset.WeightedSampler`, for which samples beyond the last weight have none."""
    return _FirstWeights(amounts("weights", np.atleast_1d(weights)), num_samples, replacement)


def PKSampler(
    num_val: int,
    num_class: None = None,
    shuffle: bool = False,
    class_column: str = "label",
    num_samples: int | None = None,
) -> DrawnSampler:
    """`num_val` random samples of each class, class after class. They repeat only if a class has too few.

    Args:
        num_class: Must be None.
        shuffle: Take the classes in a new order in each epoch, and not sorted.
    """
    if num_class is not None:
        raise ValueError("num_class is not supported, and must be None")
    return _PerClass(
        checks.count("num_val", num_val),
        checks.flag("shuffle", shuffle),
        checks.text("class_column", class_column),
        optional_count(num_samples),
    )


def SubsetSampler(indices: Sequence[int], num_samples: int | None = None) -> Selection:
    """These samples, in this order."""
    return Selection(indices, False, num_samples)


def SubsetRandomSampler(indices: Sequence[int], num_samples: int | None = None) -> Selection:
    """These samples, in a new order in each epoch."""
    return Selection(indices, True, num_samples)


def DistributedSampler(
    num_shards: int, shard_id: int, shuffle: bool = True, num_samples: int | None = None, offset: int = -1
) -> Selection:
    """One shard of each epoch. `offset` must be -1."""
    if offset != -1:
        raise ValueError(f"offset must be -1, since shards are always equally long, got {offset!r}")
    return Selection(None, shuffle, num_samples, num_shards, shard_id)


class _FirstWeights(DrawnSampler):
    def __init__(self, weights: NDArray[np.float64] | None, count: int | None, replacement: bool) -> None:
        self._weights, self._count = weights, optional_count(count)
        self._replacement = checks.flag("replacement", replacement)

    def _bind(self, samples: Samples) -> Draw:
        weights = np.ones(len(samples)) if self._weights is None else self._weights
        if (missing := len(samples) - len(weights)) < 0:
            raise ValueError(f"there are {len(weights)} weights for the source's {len(samples)} samples")
        return weighted(np.pad(weights, (0, missing)), self._count, self._replacement)


@dataclass(frozen=True)
class _PerClass(DrawnSampler):
    each: int
    shuffle: bool
    column: str
    most: int | None

    def _bind(self, samples: Samples) -> Draw:
        classes = class_numbers(for_each("class_column", self.column, samples))
        length = min(self.each * (int(classes.max()) + 1), self.most or checks.INT32_MAX)
        label = f"{self.each} of each class {digest(classes)}, shuffle={self.shuffle}"
        return Draw(length, label, partial(self._indices, classes, length), False)

    def _indices(self, classes: NDArray[np.intp], length: int, key: Key) -> NDArray[np.intp]:
        shuffled, sizes = permutation(key, len(classes)), np.bincount(classes)
        by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
        places = (np.cumsum(sizes) - sizes)[:, None] + np.arange(self.each) % sizes[:, None]
        if self.shuffle:
            places = places[permutation(key.fold_in(0), len(sizes))]
        return by_class[places.ravel()[:length]]
