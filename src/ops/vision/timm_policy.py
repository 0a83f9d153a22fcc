"""RandAugment with the operations, strengths and probabilities that timm gives it."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.enums import Inter
from ..._core.varying import Varying
from ...functional.vision import timm_policy
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["TimmRandAugment"]


class TimmRandAugment(Transform, function=timm_policy.timm_rand_augment):
    magnitude: Varying = 10
    num_ops: int = 2
    prob: Varying = 0.5
    increasing: bool = field(default=False, kw_only=True)
    operations: Sequence[str] | None = field(default=None, kw_only=True)
    weights: Sequence[float] | None = field(default=None, kw_only=True)
    interpolation: Inter | Sequence[Inter] = field(default=Inter.BICUBIC, kw_only=True)
    fill_value: FillValue = field(default=128, kw_only=True)
    shift_share: float = field(default=0.45, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)
