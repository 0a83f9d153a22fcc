"""Add to the tones of an image."""

from collections.abc import Sequence
from dataclasses import field

from ...._core.varying import Varying
from ....functional.vision.color import shifting
from ...base import Transform

__all__ = ["BrightnessContrast", "ShiftHsv", "ShiftRgb"]


class BrightnessContrast(Transform, function=shifting.brightness_contrast):
    brightness: Varying | Sequence[Varying] = 0.0
    contrast: Varying | Sequence[Varying] = 1.0
    by_mean: bool = field(default=False, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)


class ShiftRgb(Transform, function=shifting.shift_rgb):
    red: Varying = 0.0
    green: Varying = 0.0
    blue: Varying = 0.0
    max_value: float | None = field(default=None, kw_only=True)


class ShiftHsv(Transform, function=shifting.shift_hsv):
    hue: Varying = 0.0
    saturation: Varying = 0.0
    value: Varying = 0.0
    relative: bool = field(default=False, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)
