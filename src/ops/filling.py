"""Arrays that hold one value throughout."""

from .._core.dtypes import DTypeLike, Scalar
from .._core.varying import Varying
from ..functional import filling
from .base import Transform

__all__ = ["Fill", "FullLike", "OnesLike", "ZerosLike"]


class Fill(Transform, function=filling.fill):
    fill_value: Scalar | Varying


class FullLike(Transform, function=filling.full_like):
    fill_value: Scalar | Varying
    dtype: DTypeLike = None


class OnesLike(Transform, function=filling.ones_like):
    dtype: DTypeLike = None


class ZerosLike(Transform, function=filling.zeros_like):
    dtype: DTypeLike = None
