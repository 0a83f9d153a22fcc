"""Brightness, contrast, saturation and hue."""

from collections.abc import Sequence

from ...._core.varying import Varying
from ....functional.vision.color import adjusting
from ...base import Transform

__all__ = [
    "AdjustBrightness",
    "AdjustContrast",
    "AdjustHue",
    "AdjustSaturation",
    "RandomColor",
    "RandomColorAdjust",
    "RandomPhotometricDistort",
]


class AdjustBrightness(Transform, function=adjusting.adjust_brightness):
    brightness_factor: Varying


class AdjustContrast(Transform, function=adjusting.adjust_contrast):
    contrast_factor: Varying


class AdjustSaturation(Transform, function=adjusting.adjust_saturation):
    saturation_factor: Varying


class AdjustHue(Transform, function=adjusting.adjust_hue):
    hue_factor: Varying


class RandomColor(Transform, function=adjusting.random_color):
    degrees: Sequence[Varying] = (0.1, 1.9)


class RandomColorAdjust(Transform, function=adjusting.random_color_adjust):
    brightness: Varying | Sequence[Varying] = (1, 1)
    contrast: Varying | Sequence[Varying] = (1, 1)
    saturation: Varying | Sequence[Varying] = (1, 1)
    hue: Varying | Sequence[Varying] = (0, 0)


class RandomPhotometricDistort(Transform, function=adjusting.random_photometric_distort):
    brightness: Varying | Sequence[Varying] = (0.875, 1.125)
    contrast: Varying | Sequence[Varying] = (0.5, 1.5)
    saturation: Varying | Sequence[Varying] = (0.5, 1.5)
    hue: Varying | Sequence[Varying] = (-0.05, 0.05)
    prob: Varying = 0.5
