"""Checks that several audio transforms share."""

from collections.abc import Mapping
from typing import Any

from ..._core import checks, draws, varying
from ..._core.draws import Drawn

# Ten to the power of a twentieth of this still fits float32.
_MOST_DECIBELS = 750


def count_or(name: str, value: Any, default: int) -> int:
    return default if value is None else checks.count(name, value)


def fraction(name: str, value: Any) -> float:
    """A number above 0, and at most 1."""
    if not 0 < checks.number(name, value) <= 1:
        raise ValueError(f"{name} must be above 0 and at most 1, got {value}")
    return moderate(name, value)


def moderate(name: str, value: Any) -> float:
    """A number above 0 whose product or quotient with a sample rate still fits int64."""
    return checks.number(name, checks.positive(name, value), 1e-9, checks.INT32_MAX)


def check_decibels(name: str, value: Any) -> Any:
    return varying.number(name, value, -_MOST_DECIBELS, _MOST_DECIBELS)


def amplitude_ratio(decibels: Drawn) -> Drawn:
    return 10.0 ** (draws.widened(decibels) / 20)


def options(name: str, value: Any, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """`defaults`, with the entries of a dictionary that may also be None."""
    if value is None:
        return dict(defaults)
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict or None, got {value!r:.80}")
    for key in value:
        if key not in defaults:
            raise ValueError(f"{name} may hold {', '.join(defaults)}, got {key!r}")
    return {**defaults, **value}


def named(name: str, value: Any, names: tuple[str, ...]) -> str:
    return checks.option(name, checks.text(name, value), names)
