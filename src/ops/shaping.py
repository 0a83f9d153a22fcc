"""Lengthen, join, copy and deduplicate arrays."""

from collections.abc import Sequence

from .._core.arrays import Array
from .._core.dtypes import Scalar
from ..functional import shaping
from ..functional.stages import Stage
from .base import Transform


class PadEnd(Transform, function=shaping.pad_end):
    pad_shape: Sequence[int | None]
    pad_value: Scalar | None = None

    def _prepare(self) -> Stage:
        return shaping.prepare_pad_end(self.pad_shape, self.pad_value)


class Concatenate(Transform, function=shaping.concatenate):
    axis: int = 0
    prepend: Array | None = None
    append: Array | None = None

    def _prepare(self) -> Stage:
        return shaping.prepare_concatenate(self.axis, self.prepend, self.append)


class Duplicate(Transform, function=shaping.duplicate):
    def _prepare(self) -> Stage:
        return shaping.prepare_duplicate()


class Unique(Transform, function=shaping.unique):
    def _prepare(self) -> Stage:
        return shaping.prepare_unique()
