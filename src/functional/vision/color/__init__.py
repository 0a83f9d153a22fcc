"""Transforms of colour and tone."""

from .adjusting import (
    adjust_brightness,
    adjust_contrast,
    adjust_hue,
    adjust_saturation,
    random_color,
    random_color_adjust,
)
from .curves import (
    adjust_gamma,
    invert,
    posterize,
    random_invert,
    random_lighting,
    random_posterize,
    random_solarize,
    solarize,
)
from .filtering import adjust_sharpness, gaussian_blur, random_adjust_sharpness, random_sharpness
from .spaces import convert_color, grayscale, hsv_to_rgb, random_grayscale, rgb_to_hsv
from .stretching import auto_contrast, equalize, random_auto_contrast, random_equalize
from .whitening import linear_transformation, normalize_pad

__all__ = [
    "adjust_brightness",
    "adjust_contrast",
    "adjust_gamma",
    "adjust_hue",
    "adjust_saturation",
    "adjust_sharpness",
    "auto_contrast",
    "convert_color",
    "equalize",
    "gaussian_blur",
    "grayscale",
    "hsv_to_rgb",
    "invert",
    "linear_transformation",
    "normalize_pad",
    "posterize",
    "random_adjust_sharpness",
    "random_auto_contrast",
    "random_color",
    "random_color_adjust",
    "random_equalize",
    "random_grayscale",
    "random_invert",
    "random_lighting",
    "random_posterize",
    "random_sharpness",
    "random_solarize",
    "rgb_to_hsv",
    "solarize",
]
