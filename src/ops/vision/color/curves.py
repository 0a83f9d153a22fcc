"""Map each value by a curve that does not depend on the rest of the image."""

from collections.abc import Sequence
from dataclasses import field

from ....functional.stages import Stage
from ....functional.vision.color import curves
from ...base import RandomTransform, Transform


class AdjustGamma(Transform, function=curves.adjust_gamma):
    gamma: float
    gain: float = 1
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_adjust_gamma(self.gamma, self.gain, self.max_value)


class Invert(Transform, function=curves.invert):
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_invert(self.max_value)


class RandomInvert(RandomTransform, function=curves.random_invert):
    prob: float = 0.5
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_random_invert(self.prob, self.max_value)


class Posterize(Transform, function=curves.posterize):
    bits: int
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_posterize(self.bits, self.max_value)


class RandomPosterize(RandomTransform, function=curves.random_posterize):
    bits: int | Sequence[int] = (8, 8)
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_random_posterize(self.bits, self.max_value)


class Solarize(Transform, function=curves.solarize):
    threshold: float | Sequence[float]
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_solarize(self.threshold, self.max_value)


class RandomSolarize(RandomTransform, function=curves.random_solarize):
    threshold: Sequence[int] = (0, 255)
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_random_solarize(self.threshold, self.max_value)


class RandomLighting(RandomTransform, function=curves.random_lighting):
    alpha: float = 0.05
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return curves.prepare_random_lighting(self.alpha, self.max_value)
