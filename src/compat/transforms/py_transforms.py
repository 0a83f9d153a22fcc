"""The containers under their path in MindSpore 1.x."""

from ...ops.transforms import Compose, OneHot, RandomApply, RandomChoice, RandomOrder, TypeCast
from ...ops.vision import not_random

__all__ = ["Compose", "OneHotOp", "RandomApply", "RandomChoice", "RandomOrder", "not_random"]


def OneHotOp(num_classes: int, smoothing_rate: float = 0.0) -> Compose:
    """`OneHot` that gives float64 even without smoothing."""
    return Compose([OneHot(num_classes, smoothing_rate), TypeCast("float64")])
