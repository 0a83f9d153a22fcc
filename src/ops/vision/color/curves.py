"""Map each value by a curve that does not depend on the rest of the image."""

from collections.abc import Sequence
from dataclasses import field

from ...._core.varying import Varying
from ....functional.vision.color import curves
from ...base import Transform

__all__ = [
    "AdjustGamma",
    "Invert",
    "Posterize",
    "RandomInvert",
    "RandomLighting",
    "RandomPosterize",
    "RandomSolarize",
    "Solarize",
]


class AdjustGamma(Transform, function=curves.adjust_gamma):
    gamma: Varying
    gain: Varying = 1
    max_value: float | None = field(default=None, kw_only=True)


class Invert(Transform, function=curves.invert):
    max_value: float | None = field(default=None, kw_only=True)


class RandomInvert(Transform, function=curves.random_invert):
    prob: Varying = 0.5
    max_value: float | None = field(default=None, kw_only=True)


class Posterize(Transform, function=curves.posterize):
    bits: Varying
    max_value: float | None = field(default=None, kw_only=True)


class RandomPosterize(Transform, function=curves.random_posterize):
    bits: Varying | Sequence[Varying] = (8, 8)
    max_value: float | None = field(default=None, kw_only=True)


class Solarize(Transform, function=curves.solarize):
    threshold: Varying | Sequence[Varying]
    max_value: float | None = field(default=None, kw_only=True)


class RandomSolarize(Transform, function=curves.random_solarize):
    threshold: Sequence[Varying] = (0, 255)
    max_value: float | None = field(default=None, kw_only=True)


class RandomLighting(Transform, function=curves.random_lighting):
    alpha: Varying = 0.05
    max_value: float | None = field(default=None, kw_only=True)
