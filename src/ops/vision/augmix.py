"""AugMix: mix an image with the results of several short chains of operations."""

from dataclasses import field

from ..._core.enums import Inter
from ...functional.vision import augmix
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["AugMix"]


class AugMix(Transform, function=augmix.aug_mix):
    severity: int = 3
    mixture_width: int = 3
    chain_depth: int | None = None
    alpha: float = 1.0
    all_ops: bool = True
    interpolation: Inter = Inter.BILINEAR
    fill_value: FillValue = 0
    max_value: float | None = field(default=None, kw_only=True)
