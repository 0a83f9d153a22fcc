"""Lengthen, join, copy and deduplicate arrays."""

from collections.abc import Sequence

from .._core.arrays import Array
from .._core.dtypes import Scalar
from ..functional import shaping
from .base import Transform

__all__ = ["Concatenate", "Duplicate", "PadEnd", "Unique"]


class PadEnd(Transform, function=shaping.pad_end):
    pad_shape: Sequence[int | None]
    pad_value: Scalar | None = None


class Concatenate(Transform, function=shaping.concatenate):
    axis: int = 0
    prepend: Array | None = None
    append: Array | None = None


class Duplicate(Transform, function=shaping.duplicate):
    pass


class Unique(Transform, function=shaping.unique):
    pass
