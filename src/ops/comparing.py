"""Compare an array with a constant."""

from .._core.dtypes import DTypeLike, Scalar
from .._core.enums import Relational
from ..functional import comparing
from ..functional.stages import Stage
from .base import Transform


class Mask(Transform, function=comparing.mask):
    operator: Relational
    constant: Scalar
    dtype: DTypeLike = "bool"

    def _prepare(self) -> Stage:
        return comparing.prepare_mask(self.operator, self.constant, self.dtype)
