"""Noise, made where the image lies."""

from collections.abc import Sequence
from dataclasses import field

from ...._core.varying import Varying
from ....functional.vision.color import noise
from ...base import Transform

__all__ = ["GaussianNoise", "MultiplicativeNoise", "SaltAndPepper"]


class GaussianNoise(Transform, function=noise.gaussian_noise):
    std: Varying = 0.1
    mean: Varying = 0.0
    per_channel: bool = field(default=True, kw_only=True)
    clip: bool = field(default=True, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)


class MultiplicativeNoise(Transform, function=noise.multiplicative_noise):
    factors: Sequence[Varying] = (0.9, 1.1)
    per_channel: bool = field(default=True, kw_only=True)
    per_pixel: bool = field(default=True, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)


class SaltAndPepper(Transform, function=noise.salt_and_pepper):
    amount: Varying = 0.05
    salt: Varying = 0.5
    per_channel: bool = field(default=False, kw_only=True)
    max_value: float | None = field(default=None, kw_only=True)
