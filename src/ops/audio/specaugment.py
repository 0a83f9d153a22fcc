"""SpecAugment (Park and others, 2019), with the adaptive widths of Park and others, 2020."""

from dataclasses import KW_ONLY

from ..._core.varying import Varying
from ...functional.audio import specaugment
from ..base import Transform

__all__ = ["SpecAugment"]


class SpecAugment(Transform, function=specaugment.spec_augment):
    _: KW_ONLY
    freq_masks: int = 2
    freq_width: Varying = 27
    freq_share: Varying = 0.5
    time_masks: int = 2
    time_width: Varying = 100
    time_share: Varying = 0.2
    fill: Varying | str = 0.0
    time_warp: Varying = 0
