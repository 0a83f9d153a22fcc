"""Transforms of colour and tone."""

from ...._core.enums import ConvertMode
from .adjusting import (
    AdjustBrightness,
    AdjustContrast,
    AdjustHue,
    AdjustSaturation,
    RandomColor,
    RandomColorAdjust,
)
from .curves import (
    AdjustGamma,
    Invert,
    Posterize,
    RandomInvert,
    RandomLighting,
    RandomPosterize,
    RandomSolarize,
    Solarize,
)
from .filtering import AdjustSharpness, GaussianBlur, RandomAdjustSharpness, RandomSharpness
from .spaces import ConvertColor, Grayscale, HsvToRgb, RandomGrayscale, RgbToHsv
from .stretching import AutoContrast, Equalize, RandomAutoContrast, RandomEqualize
from .whitening import LinearTransformation, NormalizePad

__all__ = [
    "AdjustBrightness",
    "AdjustContrast",
    "AdjustGamma",
    "AdjustHue",
    "AdjustSaturation",
    "AdjustSharpness",
    "AutoContrast",
    "ConvertColor",
    "ConvertMode",
    "Equalize",
    "GaussianBlur",
    "Grayscale",
    "HsvToRgb",
    "Invert",
    "LinearTransformation",
    "NormalizePad",
    "Posterize",
    "RandomAdjustSharpness",
    "RandomAutoContrast",
    "RandomColor",
    "RandomColorAdjust",
    "RandomEqualize",
    "RandomGrayscale",
    "RandomInvert",
    "RandomLighting",
    "RandomPosterize",
    "RandomSharpness",
    "RandomSolarize",
    "RgbToHsv",
    "Solarize",
]
