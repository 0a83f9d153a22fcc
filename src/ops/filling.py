"""Arrays that hold one value throughout."""

from .._core.dtypes import DTypeLike, Scalar
from ..functional import filling
from ..functional.stages import Stage
from .base import Transform


class Fill(Transform, function=filling.fill):
    fill_value: Scalar

    def _prepare(self) -> Stage:
        return filling.prepare_full_like(self.fill_value, None)


class FullLike(Transform, function=filling.full_like):
    fill_value: Scalar
    dtype: DTypeLike = None

    def _prepare(self) -> Stage:
        return filling.prepare_full_like(self.fill_value, self.dtype)


class OnesLike(Transform, function=filling.ones_like):
    dtype: DTypeLike = None

    def _prepare(self) -> Stage:
        return filling.prepare_full_like(1, self.dtype)


class ZerosLike(Transform, function=filling.zeros_like):
    dtype: DTypeLike = None

    def _prepare(self) -> Stage:
        return filling.prepare_zeros_like(self.dtype)
