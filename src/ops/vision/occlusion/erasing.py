"""Paint over boxes of an image."""

from collections.abc import Sequence
from dataclasses import field

from ...._core.varying import Bounded, Varying
from ....functional.vision.fills import FillValue
from ....functional.vision.occlusion import erasing
from ...base import Transform

__all__ = ["CutOut", "Erase", "RandomErasing"]


class Erase(Transform, function=erasing.erase):
    top: int
    left: int
    height: int
    width: int
    value: FillValue = 0.0
    inplace: bool = False


class CutOut(Transform, function=erasing.cut_out):
    length: int
    num_patches: int = 1
    is_hwc: bool = True


class RandomErasing(Transform, function=erasing.random_erasing):
    prob: Varying = 0.5
    scale: Sequence[float] = erasing.DEFAULT_SCALE
    ratio: Sequence[float] = erasing.DEFAULT_RATIO
    value: erasing.ErasingValue = 0
    inplace: bool = False
    max_attempts: int = 10
    is_hwc: bool = field(default=False, kw_only=True)
    log_ratio: bool = field(default=False, kw_only=True)
    count: Bounded = field(default=1, kw_only=True)
