"""Select along the leading axes of an array."""

import builtins
from collections.abc import Sequence
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np

from .._core import checks
from .._core.arrays import Array, fresh_copy, take
from .._core.keys import KeyLike
from .stages import PerSample, transform

__all__ = ["slice"]

Selection: TypeAlias = int | Sequence[int] | builtins.slice | EllipsisType | None


@transform
def slice(x: Array, *slices: Selection, key: KeyLike = None) -> Array:
    """Select along each leading axis in turn. The rank never changes, and the result is a copy.

    Args:
        slices: For each axis: an int, which keeps the axis with length one; a list of ints, which may
            repeat or reorder; a `slice`; or None, True or `...` for that one whole axis.

    >>> F.slice(np.arange(12).reshape(3, 4), -1, [3, 0])
    array([[11,  8]])
    """
    selections = checks.sequence("slices", slices, _selection)

    def select(batch_axes: int, x: Array) -> Array:
        shape = tuple(x.shape[batch_axes:])
        if len(selections) > len(shape):
            raise ValueError(
                f"{len(selections)} slices need an input of at least that rank, got shape {shape}"
            )
        for axis, selection in enumerate(selections):
            x = _select(x, selection, axis, batch_axes + axis)
        return fresh_copy(x)

    return PerSample(select)(x, key=key)


def _selection(name: str, value: Any) -> builtins.slice | tuple[int, ...]:
    if value is None or value is True or value is ...:
        return builtins.slice(None)
    if isinstance(value, builtins.slice):
        if not all(part is None or checks.is_integer(part) for part in (value.start, value.stop, value.step)):
            raise TypeError(f"{name} must be a slice of ints, got {value!r}")
        if value.step == 0:
            raise ValueError(f"{name} must not have a step of 0")
        return value
    indices = value if checks.is_sequence(value) else [value]
    if not all(map(checks.is_integer, indices)):
        raise TypeError(
            f"{name} must be an int, a list of ints, a slice, None, True or ..., got {value!r:.80}"
        )
    return tuple(map(int, indices))


def _select(x: Array, selection: builtins.slice | tuple[int, ...], sample_axis: int, axis: int) -> Array:
    length = x.shape[axis]
    if isinstance(selection, builtins.slice):
        span = range(length)[selection]
        if span.step > 0 and span:  # Not every library takes other slices.
            return x[(*[builtins.slice(None)] * axis, builtins.slice(span[0], span[-1] + 1, span.step), ...)]
        return take(x, np.arange(length)[selection].copy(), axis)
    for index in selection:
        if not -length <= index < length:
            raise IndexError(
                f"slice index {index} is out of range for axis {sample_axis}, of length {length}"
            )
    return take(x, np.array([index % length for index in selection], int), axis)
