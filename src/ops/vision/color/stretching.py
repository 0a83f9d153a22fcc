"""Spread the values of each channel of each frame over the whole range."""

from dataclasses import field

from ....functional.stages import Stage
from ....functional.vision.color import stretching
from ...base import RandomTransform, Transform


class AutoContrast(Transform, function=stretching.auto_contrast):
    cutoff: float = 0.0
    ignore: stretching.Ignored = None
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return stretching.prepare_auto_contrast(self.cutoff, self.ignore, self.max_value)


class RandomAutoContrast(RandomTransform, function=stretching.random_auto_contrast):
    cutoff: float = 0.0
    ignore: stretching.Ignored = None
    prob: float = 0.5
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return stretching.prepare_random_auto_contrast(self.cutoff, self.ignore, self.prob, self.max_value)


class Equalize(Transform, function=stretching.equalize):
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return stretching.prepare_equalize(self.max_value)


class RandomEqualize(RandomTransform, function=stretching.random_equalize):
    prob: float = 0.5
    max_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return stretching.prepare_random_equalize(self.prob, self.max_value)
