"""Argument checks. Each returns the value in plain Python form, or names the argument in its error."""

import math
import sys
from collections.abc import Callable, Collection, Sequence
from enum import Enum
from typing import Any, TypeAlias, TypeVar

import numpy as np

from .dtypes import Scalar

E = TypeVar("E", bound=Enum)
T = TypeVar("T")

Size: TypeAlias = int | Sequence[int]

INT32_MAX = 2**31 - 1


def _bare(value: Any) -> Any:
    """A dataset's row holds each number or string as a NumPy array without axes."""
    return value[()] if isinstance(value, np.ndarray) and value.ndim == 0 else value


def is_integer(value: Any) -> bool:
    return isinstance(_bare(value), int | np.integer) and not isinstance(value, bool)


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", None) == 1


def _is_beyond_floats(value: Any) -> bool:
    return isinstance(value, int) and abs(value) > sys.float_info.max


def integer(name: str, value: Any, low: int = 0, high: int = INT32_MAX) -> int:
    if not is_integer(value):
        raise TypeError(f"{name} must be an int, got {value!r}")
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low} to {high}, got {value}")
    return int(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if not (is_integer(value) or isinstance(_bare(value), float | np.floating)):
        raise TypeError(f"{name} must be a number, got {value!r}")
    if _is_beyond_floats(value) or not math.isfinite(value):
        raise ValueError(f"{name} must be finite, got {value!s:.80}")
    if not low <= value <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {allowed}, got {value}")
    return float(value)


def positive(name: str, value: Any) -> float:
    if number(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, got {value}")
    return float(value)


def probability(name: str, value: Any) -> float:
    return number(name, value, 0, 1)


def flag(name: str, value: Any) -> bool:
    if not isinstance(_bare(value), bool | np.bool_):
        raise TypeError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def text(name: str, value: Any) -> str:
    if not isinstance(bare := _bare(value), str):
        raise TypeError(f"{name} must be a string, got {value!r:.80}")
    return bare


def spelled(member: Enum) -> str:
    """A member as one writes it in code."""
    return f"{type(member).__name__}.{member.name}"


def as_code(value: Any) -> str:
    """`repr`, but with members spelled so, in a tuple too."""
    if type(value) is tuple:
        return f"({', '.join(map(as_code, value))}{',' * (len(value) == 1)})"
    return spelled(value) if isinstance(value, Enum) else repr(value)


def member(name: str, value: Any, kind: type[E]) -> E:
    if not isinstance(value, kind):
        word = str(getattr(value, "name", value)).upper().replace("-", "_")  # As another library has it.
        hint = f"; write {spelled(kind[word])}" if word in kind.__members__ else ""
        raise TypeError(f"{name} must be one of {', '.join(map(spelled, kind))}, got {value!r}{hint}")
    return value


def option(name: str, value: Any, allowed: Collection[T]) -> T:
    """One of a few strings, or None if that is among them."""
    is_text = value is None or isinstance(value, str)
    if not is_text or value not in allowed:
        raise (ValueError if is_text else TypeError)(
            f"{name} must be one of {', '.join(map(repr, allowed))}, got {value!r:.80}"
        )
    return next(item for item in allowed if item == value)


def scalar(name: str, value: Any) -> Scalar:
    plain = value.item() if isinstance(_bare(value), np.generic) else _bare(value)
    if not isinstance(plain, Scalar):
        raise TypeError(f"{name} must be a bool, int, float, str or bytes, got {value!r:.80}")
    if _is_beyond_floats(plain):
        raise ValueError(f"{name} is too large for any dtype, got {plain!s:.80}")
    return plain


def sequence(
    name: str, value: Any, check: Callable[[str, Any], T], lengths: tuple[int, ...] | None = None
) -> tuple[T, ...]:
    """A list, tuple or vector that is not empty, with `check` run on each item."""
    if not is_sequence(value):
        raise TypeError(f"{name} must be a list or tuple, got {value!r:.80}")
    if lengths and len(value) not in lengths:
        raise TypeError(f"{name} must hold {' or '.join(map(str, lengths))} values, got {value!r:.80}")
    if len(value) == 0:
        raise ValueError(f"{name} must not be empty")
    return tuple(check(f"{name}[{i}]", item) for i, item in enumerate(value))


def any_number(name: str, value: Any, check: Callable[[str, Any], T]) -> tuple[T, ...]:
    """A `sequence` that may be empty."""
    return () if is_sequence(value) and len(value) == 0 else sequence(name, value, check)


def one_or_more(
    name: str, value: Any, check: Callable[[str, Any], T], lengths: tuple[int, ...] | None = None
) -> tuple[T, ...]:
    return sequence(name, value, check, lengths) if is_sequence(value) else (check(name, value),)


def interval(name: str, value: Any, low: float, high: float) -> tuple[float, float]:
    start, stop = sequence(name, value, lambda n, item: number(n, item, low, high), (2,))
    if start > stop:
        raise ValueError(f"{name} must be (min, max) with min <= max, got {value!r}")
    return start, stop


def weights(name: str, value: Any, length: int) -> tuple[float, ...]:
    shares = sequence(name, value, lambda n, item: number(n, item, 0), (length,))
    positive(f"the sum of {name}", sum(shares))
    return shares


def count(name: str, value: Any) -> int:
    return integer(name, value, low=1)


def size(name: str, value: Any) -> tuple[int, int]:
    """(height, width). One int means a square."""
    if is_integer(value):
        return (count(name, value),) * 2
    if not is_sequence(value):
        raise TypeError(f"{name} must be an int or (height, width), got {value!r}")
    height, width = sequence(name, value, count, (2,))
    return height, width


def seed(name: str, value: Any) -> int:
    return integer(name, value, 0, 2**64 - 1)
