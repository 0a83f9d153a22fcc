"""Convert between RGB and grey, other orders of channels, and HSV."""

from ...._core.enums import ConvertMode
from ...._core.varying import Varying
from ....functional.vision.color import spaces
from ...base import Transform

__all__ = ["ConvertColor", "Grayscale", "HsvToRgb", "RandomGrayscale", "RgbToHsv", "ToRgb"]


class ConvertColor(Transform, function=spaces.convert_color):
    convert_mode: ConvertMode


class Grayscale(Transform, function=spaces.grayscale):
    num_output_channels: int = 1


class ToRgb(Transform, function=spaces.to_rgb):
    pass


class RandomGrayscale(Transform, function=spaces.random_grayscale):
    prob: Varying = 0.1


class RgbToHsv(Transform, function=spaces.rgb_to_hsv):
    is_hwc: bool = False


class HsvToRgb(Transform, function=spaces.hsv_to_rgb):
    is_hwc: bool = False
