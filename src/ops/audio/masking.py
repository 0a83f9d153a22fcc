"""Blank out a band of frequencies or a stretch of time, as in SpecAugment (Park and others, 2019)."""

from ...functional.audio import masking
from ...functional.stages import Stage
from ..base import RandomTransform, Transform


class MaskAlongAxis(Transform, function=masking.mask_along_axis):
    mask_start: int
    mask_width: int
    mask_value: float
    axis: int

    def _prepare(self) -> Stage:
        return masking.prepare_mask_along_axis(self.mask_start, self.mask_width, self.mask_value, self.axis)


class MaskAlongAxisIID(RandomTransform, function=masking.mask_along_axis_iid):
    mask_param: int
    mask_value: float
    axis: int

    def _prepare(self) -> Stage:
        return masking.prepare_mask_along_axis_iid(self.mask_param, self.mask_value, self.axis)


class FrequencyMasking(RandomTransform, function=masking.frequency_masking):
    iid_masks: bool = False
    freq_mask_param: int = 0
    mask_start: int = 0
    mask_value: float = 0.0

    def _prepare(self) -> Stage:
        return masking.prepare_frequency_masking(
            self.iid_masks, self.freq_mask_param, self.mask_start, self.mask_value
        )


class TimeMasking(RandomTransform, function=masking.time_masking):
    iid_masks: bool = False
    time_mask_param: int = 0
    mask_start: int = 0
    mask_value: float = 0.0

    def _prepare(self) -> Stage:
        return masking.prepare_time_masking(
            self.iid_masks, self.time_mask_param, self.mask_start, self.mask_value
        )
