"""Samplers that draw each epoch's samples from its key. All shards make one draw, and each takes its part."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import checks
from .._core.keys import Key
from .samples import Samples
from .seeds import long_words, permutation


class Draw(NamedTuple):
    """A sampler, for one source. Saved states hold its `label`.

    Attributes:
        in_any_order: Whether only the indices matter, and not which come together.
    """

    length: int
    label: str
    indices: Callable[[Key], NDArray[Any]]
    in_any_order: bool = True


class DrawnSampler(ABC):
    @abstractmethod
    def _bind(self, samples: Samples) -> Draw: ...


class WeightedSampler(DrawnSampler):
    """For a source's `sampler`: draws samples in proportion to their weights, anew in each epoch.

    Args:
        weights: One for each sample of the source, or the name of its column that holds them.
        num_samples: The draws in an epoch, for all shards together. By default, as many as the source has
            samples; without replacement, as many as have a weight above 0.
        replacement: Whether a sample may be drawn again. Each repeat is augmented in its own way.

    >>> sampler = ap.dataset.WeightedSampler([0, 1, 0])
    >>> [str(name) for [name] in ap.dataset.NumpySlicesDataset(["a", "b", "c"], sampler=sampler)]
    ['b', 'b', 'b']
    """

    def __init__(
        self, weights: ArrayLike | str, num_samples: int | None = None, replacement: bool = True
    ) -> None:
        self._weights = weights if isinstance(weights, str) else amounts("weights", weights)
        self._count, self._replacement = optional_count(num_samples), checks.flag("replacement", replacement)

    def _bind(self, samples: Samples) -> Draw:
        weights = amounts("weights", for_each("weights", self._weights, samples))
        return weighted(weights, self._count, self._replacement)


class BalancedSampler(DrawnSampler):
    """For a source's `sampler`: draws each class equally often, with replacement, anew in each epoch.

    Args:
        labels: The name of the source's column that holds the classes, or a class for each sample.
        num_samples: The draws in an epoch, for all shards together. By default, the source's size.
    """

    def __init__(self, labels: ArrayLike | str = "label", num_samples: int | None = None) -> None:
        self._labels, self._count = labels, optional_count(num_samples)

    def _bind(self, samples: Samples) -> Draw:
        classes = class_numbers(for_each("labels", self._labels, samples))
        return weighted(1 / np.bincount(classes)[classes], self._count, True)


class RepeatedSampler(DrawnSampler):
    """For a source's `sampler`: repeated augmentation (Hoffer et al., 2020; Berman et al., 2019).

    Each sample comes `repeats` times in a row, augmented anew each time, so shards get one copy each in turn.

    Args:
        num_samples: The rows in an epoch, for all shards together. By default the source's size, so that an
            epoch is as long as ever and holds a new part of the samples.
    """

    def __init__(self, repeats: int = 3, num_samples: int | None = None) -> None:
        self._repeats, self._count = checks.count("repeats", repeats), optional_count(num_samples)

    def _bind(self, samples: Samples) -> Draw:
        size = len(samples)
        count = checks.integer("num_samples", self._count or size, 1, size * self._repeats)
        return Draw(count, f"{self._repeats} repeats", partial(_repeated, size, self._repeats, count), False)


def weighted(weights: NDArray[np.float64], count: int | None, replacement: bool) -> Draw:
    if not (possible := int(np.count_nonzero(weights))):
        raise ValueError("weights must not all be 0")
    count = count or (len(weights) if replacement else possible)
    if not replacement and count > possible:
        raise ValueError(f"num_samples is {count}, but without replacement only {possible} can be drawn")
    draw = partial(_with_replacement if replacement else _without_replacement, weights / weights.max(), count)
    return Draw(count, f"weights {digest(weights)}, replacement={replacement}", draw)


def for_each(argument: str, given: Any, samples: Samples) -> NDArray[Any]:
    """A value for each sample, from the values or from the name of a column."""
    values = np.asarray(samples.column(given) if isinstance(given, str) else given)
    if values.shape != (len(samples),):
        raise ValueError(
            f"{argument} must hold one value for each of the source's {len(samples)} samples, got "
            f"shape {values.shape}"
        )
    return values


def amounts(argument: str, given: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(given)
    if values.dtype.kind not in "biuf" or values.ndim != 1:
        raise TypeError(f"{argument} must be a list or vector of numbers, got {given!r:.80}")
    if len(bad := np.flatnonzero(~np.isfinite(values) | (values < 0))):
        raise ValueError(f"{argument}[{bad[0]}] must be finite and at least 0, got {values[bad[0]]}")
    return values.astype(np.float64)


def class_numbers(labels: NDArray[Any]) -> NDArray[np.intp]:
    """The labels, numbered from 0 in their sorted order."""
    return np.unique(labels, return_inverse=True)[1]


def digest(values: NDArray[Any]) -> str:
    return f"{zlib.crc32(values.astype('<f8' if values.dtype.kind == 'f' else '<i8').tobytes()):08x}"


def optional_count(num_samples: int | None) -> int | None:
    return None if num_samples is None else checks.count("num_samples", num_samples)


def _units(key: Key, count: int) -> NDArray[np.float64]:
    """Uniform, and neither 0 nor 1."""
    return ((long_words(key, count) >> 12).astype(np.float64) + 0.5) / 2**52


def _with_replacement(weights: NDArray[np.float64], count: int, key: Key) -> NDArray[np.intp]:
    sums = np.cumsum(weights)
    places: NDArray[np.float64] = _units(key, count) * sums[-1]
    return np.searchsorted(sums, places)


def _without_replacement(weights: NDArray[np.float64], count: int, key: Key) -> NDArray[np.intp]:
    """The race of Efraimidis and Spirakis (2006): each sample arrives after an exponential time."""
    with np.errstate(divide="ignore"):
        times = np.log(-np.log(_units(key, len(weights)))) - np.log(weights)
    winners = np.argsort(times, kind="stable")[:count]
    return winners[permutation(key.fold_in(0), count)]  # Or an epoch would start with the heavy ones.


def _repeated(size: int, repeats: int, count: int, key: Key) -> NDArray[np.intp]:
    return permutation(key, size)[np.arange(count) // repeats]
