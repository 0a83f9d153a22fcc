"""Augmentation policies."""

from dataclasses import field

from ..._core.enums import AutoAugmentPolicy, Inter
from ...functional.stages import Stage
from ...functional.vision import policies
from ...functional.vision.fills import FillValue
from ..base import RandomTransform


class AutoAugment(RandomTransform, function=policies.auto_augment):
    policy: AutoAugmentPolicy = AutoAugmentPolicy.IMAGENET
    interpolation: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return policies.prepare_auto_augment(
            self.policy, self.interpolation, self.fill_value, self.mask_fill, self.max_value
        )


class RandAugment(RandomTransform, function=policies.rand_augment):
    num_ops: int = 2
    magnitude: int = 9
    num_magnitude_bins: int = 31
    interpolation: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return policies.prepare_rand_augment(
            self.num_ops,
            self.magnitude,
            self.num_magnitude_bins,
            self.interpolation,
            self.fill_value,
            self.mask_fill,
            self.max_value,
        )


class TrivialAugmentWide(RandomTransform, function=policies.trivial_augment_wide):
    num_magnitude_bins: int = 31
    interpolation: Inter = Inter.NEAREST
    fill_value: FillValue = 0
    mask_fill: float = field(default=0, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return policies.prepare_trivial_augment_wide(
            self.num_magnitude_bins, self.interpolation, self.fill_value, self.mask_fill, self.max_value
        )
