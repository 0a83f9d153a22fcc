"""Distributions: values that stand for an argument which is drawn anew for each sample."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import checks, draws
from .arrays import upload
from .draws import Drawn

if TYPE_CHECKING:  # A distribution may stand for an argument of any type.
    from typing import Any as _AnyArgument
else:
    _AnyArgument = ABC

_MOST_INTEGERS_CHECKED = 16


@dataclass(frozen=True, repr=False)
class Distribution(_AnyArgument):  # type: ignore[misc]
    @abstractmethod
    def _from_words(self, first: Drawn, second: Drawn) -> Any:
        """The value for two random words."""

    @abstractmethod
    def _extremes(self) -> Sequence[Any]:
        """The values that an argument's check must pass."""

    def _store(self, **checked: Any) -> None:
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        values = [(field, getattr(self, field.name)) for field in fields(self)]
        shown = [
            f"{field.name}={value!r}" if field.default is None else checks.as_code(value)
            for field, value in values
            if value is not None
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))


@dataclass(frozen=True, repr=False)
class Uniform(Distribution):
    """Any number from `low` to `high`.

    >>> ops.Gain(ap.random.Uniform(-6, 6)).draws([0.5], key=0)
    [Draw(op='Gain', values={'gain_db': ...})]
    """

    low: float
    high: float

    def __post_init__(self) -> None:
        low = checks.number("low", self.low)
        self._store(low=low, high=checks.number("high", self.high, low))

    def _from_words(self, first: Drawn, second: Drawn) -> Drawn:
        return draws.within(first, self.low, self.high)

    def _extremes(self) -> Sequence[float]:
        return self.low, self.high


@dataclass(frozen=True, repr=False)
class LogUniform(Distribution):
    """A number from `low` to `high` whose logarithm is uniform, so that half is as likely as double."""

    low: float
    high: float

    def __post_init__(self) -> None:
        low = checks.positive("low", self.low)
        self._store(low=low, high=checks.number("high", self.high, low))

    def _from_words(self, first: Drawn, second: Drawn) -> Drawn:
        logarithm = draws.within(first, math.log(self.low), math.log(self.high))
        return draws.clip(draws.library(logarithm).exp(logarithm), self.low, self.high)

    def _extremes(self) -> Sequence[float]:
        return self.low, self.high


@dataclass(frozen=True, repr=False)
class Normal(Distribution):
    """A normal value, clipped to `low` and `high` where they are given.

    No draw lies more than 5.8 deviations from the mean. An op refuses the distribution if a value that far
    out would not suit the argument; give `low` or `high` then.
    """

    mean: float = 0.0
    std: float = 1.0
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        low = None if self.low is None else checks.number("low", self.low)
        least = -math.inf if low is None else low
        high = None if self.high is None else checks.number("high", self.high, least)
        mean, std = checks.number("mean", self.mean), checks.number("std", self.std, 0)
        self._store(mean=mean, std=std, low=low, high=high)

    def _from_words(self, first: Drawn, second: Drawn) -> Drawn:
        return self._at(draws.normal(first, second, draws.widened))

    def _extremes(self) -> Sequence[float]:
        return self._at(-draws.FARTHEST_NORMAL), self._at(draws.FARTHEST_NORMAL)

    def _at(self, deviations: Drawn) -> Drawn:
        low, high = -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high
        return draws.clip(self.mean + self.std * deviations, low, high)


@dataclass(frozen=True, repr=False)
class Integers(Distribution):
    """A whole number from `low` up to but excluding `high`, as in `range`."""

    low: int
    high: int

    def __post_init__(self) -> None:
        low = checks.integer("low", self.low, -checks.INT32_MAX)
        high = checks.integer("high", self.high, low + 1, min(low, 0) + checks.INT32_MAX)
        self._store(low=low, high=high)

    def _from_words(self, first: Drawn, second: Drawn) -> Drawn:
        return self.low + draws.evenly_below(first, second, self.high - self.low)

    def _extremes(self) -> Sequence[int]:
        values = range(self.low, self.high)
        return values if len(values) <= _MOST_INTEGERS_CHECKED else (*values[:2], values[-1])


@dataclass(frozen=True, repr=False)
class OneOf(Distribution):
    """One of the `values`, each as likely as any other or in proportion to its weight.

    They are numbers or, for an argument that cannot be traced, whatever it takes, such as sizes or filters.
    """

    values: Sequence[Any]
    weights: Sequence[float] | None = None

    def __post_init__(self) -> None:
        given = list(self.values) if isinstance(self.values, range) else self.values
        values = checks.sequence("values", given, _constant)
        weights = None if self.weights is None else checks.weights("weights", self.weights, len(values))
        self._store(values=values, weights=weights)

    def _from_words(self, first: Drawn, second: Drawn) -> Any:
        if self.weights is None:
            index = draws.evenly_below(first, second, len(self.values))
        else:
            index = draws.weighted(first, self.weights)
        return self.values[index] if type(index) is int else upload(self._table, index, "OneOf")[index]

    def _extremes(self) -> Sequence[Any]:
        return self.values

    @cached_property
    def _table(self) -> NDArray[Any]:
        return np.array(self.values)


def _constant(name: str, value: Any) -> Any:
    if isinstance(value, Distribution):
        raise TypeError(f"{name} must be a fixed value, got the distribution {value!r}")
    if checks.is_sequence(value):
        return checks.sequence(name, value, _constant)
    return value.item() if isinstance(value, np.generic) else value
