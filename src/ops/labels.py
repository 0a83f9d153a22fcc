"""Turn labels into the arrays that a loss takes."""

from ..functional import labels
from ..functional.stages import Stage
from .base import Transform


class OneHot(Transform, function=labels.one_hot):
    num_classes: int
    smoothing_rate: float = 0.0

    def _prepare(self) -> Stage:
        return labels.prepare_one_hot(self.num_classes, self.smoothing_rate)


class RangeMask(Transform, function=labels.range_mask):
    length: int

    def _prepare(self) -> Stage:
        return labels.prepare_range_mask(self.length)
