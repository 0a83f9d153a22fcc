"""Sharpen and blur."""

from collections.abc import Sequence

from ....functional.stages import Stage
from ....functional.vision.color import filtering
from ...base import RandomTransform, Transform


class AdjustSharpness(Transform, function=filtering.adjust_sharpness):
    sharpness_factor: float

    def _prepare(self) -> Stage:
        return filtering.prepare_adjust_sharpness(self.sharpness_factor)


class RandomAdjustSharpness(RandomTransform, function=filtering.random_adjust_sharpness):
    degree: float
    prob: float = 0.5

    def _prepare(self) -> Stage:
        return filtering.prepare_random_adjust_sharpness(self.degree, self.prob)


class RandomSharpness(RandomTransform, function=filtering.random_sharpness):
    degrees: Sequence[float] = (0.1, 1.9)

    def _prepare(self) -> Stage:
        return filtering.prepare_random_sharpness(self.degrees)


class GaussianBlur(Transform, function=filtering.gaussian_blur):
    kernel_size: int | Sequence[int]
    sigma: float | Sequence[float] | None = None

    def _prepare(self) -> Stage:
        return filtering.prepare_gaussian_blur(self.kernel_size, self.sigma)
