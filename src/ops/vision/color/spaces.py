"""Convert between RGB and grey, other orders of channels, and HSV."""

from ...._core.enums import ConvertMode
from ....functional.stages import Stage
from ....functional.vision.color import spaces
from ...base import RandomTransform, Transform


class ConvertColor(Transform, function=spaces.convert_color):
    convert_mode: ConvertMode

    def _prepare(self) -> Stage:
        return spaces.prepare_convert_color(self.convert_mode)


class Grayscale(Transform, function=spaces.grayscale):
    num_output_channels: int = 1

    def _prepare(self) -> Stage:
        return spaces.prepare_grayscale(self.num_output_channels)


class RandomGrayscale(RandomTransform, function=spaces.random_grayscale):
    prob: float = 0.1

    def _prepare(self) -> Stage:
        return spaces.prepare_random_grayscale(self.prob)


class RgbToHsv(Transform, function=spaces.rgb_to_hsv):
    is_hwc: bool = False

    def _prepare(self) -> Stage:
        return spaces.prepare_rgb_to_hsv(self.is_hwc)


class HsvToRgb(Transform, function=spaces.hsv_to_rgb):
    is_hwc: bool = False

    def _prepare(self) -> Stage:
        return spaces.prepare_hsv_to_rgb(self.is_hwc)
