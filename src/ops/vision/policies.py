"""Augmentation policies."""

from dataclasses import field

from ..._core.enums import AutoAugmentPolicy, Inter
from ..._core.varying import Varying
from ...functional.vision import policies
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["AutoAugment", "RandAugment", "TrivialAugmentWide"]


class AutoAugment(Transform, function=policies.auto_augment):
    policy: AutoAugmentPolicy = AutoAugmentPolicy.IMAGENET
    interpolation: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class RandAugment(Transform, function=policies.rand_augment):
    num_ops: int = 2
    magnitude: Varying = 9
    num_magnitude_bins: int = 31
    interpolation: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class TrivialAugmentWide(Transform, function=policies.trivial_augment_wide):
    num_magnitude_bins: int = 31
    interpolation: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)
