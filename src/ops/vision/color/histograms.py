"""Spread the values of each channel of each frame over the whole range."""

from collections.abc import Sequence
from dataclasses import field

from ...._core.checks import Size
from ...._core.varying import Varying
from ....functional.vision.color import histograms
from ...base import Transform

__all__ = ["AutoContrast", "Clahe", "Equalize", "RandomAutoContrast", "RandomEqualize"]


class AutoContrast(Transform, function=histograms.auto_contrast):
    cutoff: float = 0.0
    ignore: int | Sequence[int] | None = None
    max_value: float | None = field(default=None, kw_only=True)


class RandomAutoContrast(Transform, function=histograms.random_auto_contrast):
    cutoff: float = 0.0
    ignore: int | Sequence[int] | None = None
    prob: Varying = 0.5
    max_value: float | None = field(default=None, kw_only=True)


class Equalize(Transform, function=histograms.equalize):
    max_value: float | None = field(default=None, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class RandomEqualize(Transform, function=histograms.random_equalize):
    prob: Varying = 0.5
    max_value: float | None = field(default=None, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class Clahe(Transform, function=histograms.clahe):
    clip_limit: Varying = 4.0
    tiles: Size = (8, 8)
    max_value: float | None = field(default=None, kw_only=True)
