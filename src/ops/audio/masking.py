"""Blank out a band of frequencies or a stretch of time, as in SpecAugment (Park and others, 2019)."""

from ..._core.varying import Varying
from ...functional.audio import masking
from ..base import Transform

__all__ = ["FrequencyMasking", "MaskAlongAxis", "MaskAlongAxisIID", "TimeMasking"]


class MaskAlongAxis(Transform, function=masking.mask_along_axis):
    mask_start: Varying
    mask_width: Varying
    mask_value: Varying
    axis: int


class MaskAlongAxisIID(Transform, function=masking.mask_along_axis_iid):
    mask_param: Varying
    mask_value: Varying
    axis: int


class FrequencyMasking(Transform, function=masking.frequency_masking):
    iid_masks: bool = False
    freq_mask_param: Varying = 0
    mask_start: Varying = 0
    mask_value: Varying = 0.0


class TimeMasking(Transform, function=masking.time_masking):
    iid_masks: bool = False
    time_mask_param: Varying = 0
    mask_start: Varying = 0
    mask_value: Varying = 0.0
