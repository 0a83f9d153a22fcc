"""Turn labels into the arrays that a loss takes."""

from dataclasses import field

from .._core.dtypes import DTypeLike
from .._core.varying import Varying
from ..functional import labels
from .base import Transform

__all__ = ["OneHot", "RangeMask"]


class OneHot(Transform, function=labels.one_hot):
    num_classes: int
    smoothing_rate: Varying = 0.0
    dtype: DTypeLike = field(default=None, kw_only=True)


class RangeMask(Transform, function=labels.range_mask):
    length: int
