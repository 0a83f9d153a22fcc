"""The table of a library's rules, and the values that rules pass to our ops."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from .._core import checks
from ..ops import Transform
from ..random import Integers, OneOf, Uniform

Steps: TypeAlias = list[Transform]
Settings: TypeAlias = Mapping[str, Any]
Translate = TypeVar("Translate", bound=Callable[..., Steps])


class Rule(NamedTuple):
    """How one of their transforms becomes our steps.

    Attributes:
        translate: Gets the `Translation`, and each setting that it names. Its docstring, for the manual,
            says what else it refuses.
        only: The settings that convert at one value alone.
        ignores: Those that do not change the result, or that follow from the others.
    """

    translate: Callable[..., Steps]
    only: Settings
    ignores: Sequence[str]

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.translate).parameters.values())[1:]


@dataclass
class Library:
    title: str
    rules: dict[str, Rule] = field(default_factory=dict)

    def rule(
        self, *names: str, only: Settings | None = None, ignores: Sequence[str] = ()
    ) -> Callable[[Translate], Translate]:
        def register(translate: Translate) -> Translate:
            self.rules |= dict.fromkeys(names, Rule(translate, only or {}, ignores))
            return translate

        return register


class Foreign(NamedTuple):
    """One of their transforms, as data. It runs with probability `prob`."""

    library: Library | None
    name: str
    settings: Settings
    prob: float = 1
    is_v2: bool = False  # Of torchvision, whose v2 also moves masks and boxes.


def attributes(item: Any) -> dict[str, Any]:
    return {name: plain(value) for name, value in vars(item).items() if not name.startswith("_")}


def plain(value: Any) -> Any:
    """Tuples for all sequences of numbers, and an enum's value for it, so that settings compare alike."""
    if isinstance(value, Enum):
        return value.value
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    return tuple(map(plain, value)) if isinstance(value, list | tuple) else value


def tidy(value: float) -> float:
    """Without the noise that a change of units leaves in the last digits."""
    return float(f"{value:.12g}")


def span(ends: Any, scale: float = 1, shift: float = 0) -> tuple[float, float]:
    """A range in our units. Its ends may come in either order."""
    low, high = sorted(checks.sequence("a range", ends, checks.number, (2,)))
    return tidy(low * scale + shift), tidy(high * scale + shift)


def uniform(ends: Any, scale: float = 1, shift: float = 0) -> Any:
    low, high = span(ends, scale, shift)
    return low if low == high else Uniform(low, high)


def whole(ends: Any) -> Any:
    """A whole number from a range that includes both ends."""
    low, high = map(int, span(ends))
    return low if low == high else Integers(low, high + 1)


def one_of(values: Any) -> Any:
    """One of the listed values, of which some may be listed more often than others."""
    listed = list(values) if isinstance(values, Sequence) else [values]
    distinct = list(dict.fromkeys(listed))
    counts = [listed.count(value) for value in distinct]
    return listed[0] if len(distinct) == 1 else OneOf(distinct, counts if len(set(counts)) > 1 else None)


def per_channel(values: Any, scale: float = 1) -> tuple[float, ...]:
    return tuple(tidy(x * scale) for x in checks.one_or_more("mean and std", values, checks.number))


def fill_value(fill: Any) -> Any:
    values = [int(x) if x == int(x) else x for x in checks.one_or_more("fill", fill, checks.number)]
    return values[0] if len(set(values)) == 1 else tuple(values)
