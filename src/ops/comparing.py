"""Compare an array with a constant."""

from .._core.dtypes import DTypeLike, Scalar
from .._core.enums import Relational
from .._core.varying import Varying
from ..functional import comparing
from .base import Transform

__all__ = ["Mask"]


class Mask(Transform, function=comparing.mask):
    operator: Relational
    constant: Scalar | Varying
    dtype: DTypeLike = "bool"
