"""Brightness, contrast, saturation and hue."""

from collections.abc import Sequence

from ....functional.stages import Stage
from ....functional.vision.color import adjusting
from ...base import RandomTransform, Transform


class AdjustBrightness(Transform, function=adjusting.adjust_brightness):
    brightness_factor: float

    def _prepare(self) -> Stage:
        return adjusting.prepare_adjust_brightness(self.brightness_factor)


class AdjustContrast(Transform, function=adjusting.adjust_contrast):
    contrast_factor: float

    def _prepare(self) -> Stage:
        return adjusting.prepare_adjust_contrast(self.contrast_factor)


class AdjustSaturation(Transform, function=adjusting.adjust_saturation):
    saturation_factor: float

    def _prepare(self) -> Stage:
        return adjusting.prepare_adjust_saturation(self.saturation_factor)


class AdjustHue(Transform, function=adjusting.adjust_hue):
    hue_factor: float

    def _prepare(self) -> Stage:
        return adjusting.prepare_adjust_hue(self.hue_factor)


class RandomColor(RandomTransform, function=adjusting.random_color):
    degrees: Sequence[float] = (0.1, 1.9)

    def _prepare(self) -> Stage:
        return adjusting.prepare_random_color(self.degrees)


class RandomColorAdjust(RandomTransform, function=adjusting.random_color_adjust):
    brightness: adjusting.Spread = (1, 1)
    contrast: adjusting.Spread = (1, 1)
    saturation: adjusting.Spread = (1, 1)
    hue: adjusting.Spread = (0, 0)

    def _prepare(self) -> Stage:
        return adjusting.prepare_random_color_adjust(
            self.brightness, self.contrast, self.saturation, self.hue
        )
