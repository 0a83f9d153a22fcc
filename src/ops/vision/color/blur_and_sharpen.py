"""Sharpen and blur."""

from collections.abc import Sequence

from ...._core.varying import Bounded, Varying
from ....functional.vision.color import blur_and_sharpen
from ...base import Transform

__all__ = ["AdjustSharpness", "GaussianBlur", "RandomAdjustSharpness", "RandomSharpness"]


class AdjustSharpness(Transform, function=blur_and_sharpen.adjust_sharpness):
    sharpness_factor: Varying


class RandomAdjustSharpness(Transform, function=blur_and_sharpen.random_adjust_sharpness):
    degree: Varying
    prob: Varying = 0.5


class RandomSharpness(Transform, function=blur_and_sharpen.random_sharpness):
    degrees: Sequence[Varying] = (0.1, 1.9)


class GaussianBlur(Transform, function=blur_and_sharpen.gaussian_blur):
    kernel_size: Bounded | Sequence[Bounded]
    sigma: Varying | Sequence[Varying] | None = None
