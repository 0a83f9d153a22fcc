"""Box, median and motion blur, and 3 by 3 filters that bring out edges."""

from collections.abc import Sequence
from dataclasses import field

from ...._core.varying import Bounded, Varying
from ....functional.vision.color import filters
from ...base import Transform

__all__ = ["BoxBlur", "Emboss", "MedianBlur", "MotionBlur", "Sharpen"]


class BoxBlur(Transform, function=filters.box_blur):
    kernel_size: Bounded = 3


class MedianBlur(Transform, function=filters.median_blur):
    kernel_size: Bounded = 3


class MotionBlur(Transform, function=filters.motion_blur):
    kernel_size: Bounded = 7
    angle: Varying = 0.0
    direction: Varying = 0.0
    offset: Sequence[Varying] = (0.0, 0.0)


class Sharpen(Transform, function=filters.sharpen):
    amount: Varying = 0.35
    lightness: Varying = 1.0
    max_value: float | None = field(default=None, kw_only=True)


class Emboss(Transform, function=filters.emboss):
    amount: Varying = 0.35
    strength: Varying = 0.45
    max_value: float | None = field(default=None, kw_only=True)
