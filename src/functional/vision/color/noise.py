"""Noise, made where the image lies. Each frame of a clip gets its own."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...._core import checks, draws, varying
from ...._core.arrays import Array
from ...._core.draws import Drawn
from ...._core.dtypes import stored_as
from ...._core.geometry import image_channels
from ...._core.keys import Key, KeyLike, random_words
from ...._core.layout import doubt_layout
from ...._core.varying import Varying
from ...primitives.color import clamp
from ...primitives.noise import CHANCE_BITS, mix_noise, speckle
from ...stages import Image, Replace, Step, transform
from .checking import check_factor, check_factors, check_max_value, check_shift
from .lowering import as_rows, color_stage, curve_steps, for_channels, white_of

__all__ = ["gaussian_noise", "multiplicative_noise", "salt_and_pepper"]

_UNIFORM_LEVELS = draws.quantiles().astype(np.float32)


@transform
def gaussian_noise(
    image: Array,
    std: Varying = 0.1,
    mean: Varying = 0.0,
    *,
    per_channel: bool = True,
    clip: bool = True,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """Add normal noise. `std` and `mean` are shares of white.

    The noise takes 4,096 equally likely values, of which the farthest lie 3.7 deviations from the mean.

    Args:
        per_channel: Otherwise the channels of a pixel share one value.
        clip: To the range from black to white. Without it, integers are still clipped to their dtype.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> round(float(F.gaussian_noise(np.full((99, 99), 128, np.uint8), 10 / 255, key=0).std()))
    10
    """
    checks.flag("per_channel", per_channel)
    checks.flag("clip", clip)
    max_value = check_max_value(max_value)

    def lower(image: Image, key: Key, std: Drawn, mean: Drawn) -> list[Step]:
        white = white_of(image, max_value)
        ends = (0.0, white) if clip else (-math.inf, math.inf)
        terms = as_rows(1.0, 0.0, mean * white, std * white, *ends)
        return [Replace(mix_noise(_pixels(image, per_channel), key, normal_levels(), terms, per_channel))]

    std, mean = check_factor("std", std), check_shift("mean", mean)
    return color_stage(lower, keeps_pil=True, std=std, mean=mean)(image, key=key)


@transform
def multiplicative_noise(
    image: Array,
    factors: Sequence[Varying] = (0.9, 1.1),
    *,
    per_channel: bool = True,
    per_pixel: bool = True,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """Multiply by numbers that are drawn uniformly from the range `factors`, and clip at white.

    Args:
        per_channel: Otherwise the channels share their factors.
        per_pixel: Otherwise the pixels do.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> noisy = F.multiplicative_noise(np.full((99, 99), 100, np.uint8), (0.5, 2), key=0)
    >>> int(noisy.min()), int(noisy.max())
    (50, 200)
    """
    checks.flag("per_channel", per_channel)
    checks.flag("per_pixel", per_pixel)
    max_value = check_max_value(max_value)

    def lower(image: Image, key: Key, factors: tuple[Drawn, ...]) -> list[Step]:
        terms = as_rows(factors[0], factors[-1] - factors[0], 0.0, 0.0, 0.0, white_of(image, max_value))
        return [Replace(mix_noise(_pixels(image, per_channel), key, _UNIFORM_LEVELS, terms, per_channel))]

    def draw_gains(image: Image, key: Key, factors: tuple[Drawn, ...]) -> dict[str, Drawn]:
        words, _ = random_words(None, key, image_channels(image.shape) if per_channel else 1)
        low, high, shares = draws.together(
            draws.column(factors[0]), draws.column(factors[-1]), draws.unit(words)
        )
        return {"gains": low + (high - low) * shares}

    def lower_gains(image: Image, gains: Array) -> list[Step]:
        doubt_layout(image.shape)
        return curve_steps(image, _scaled, for_channels(image, gains), white_of(image, max_value))

    work = (lower, None) if per_pixel else (lower_gains, draw_gains)
    return color_stage(*work, keeps_pil=True, factors=check_factors("factors", factors))(image, key=key)


@transform
def salt_and_pepper(
    image: Array,
    amount: Varying = 0.05,
    salt: Varying = 0.5,
    *,
    per_channel: bool = False,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """Turn each pixel white or black with probability `amount`.

    Args:
        salt: The chance that such a pixel is white. With 0, this drops pixels.
        per_channel: Treat each channel of a pixel by itself.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> np.unique(F.salt_and_pepper(np.full((9, 9), 100, np.uint8), 0.5, key=0))
    array([  0, 100, 255], dtype=uint8)
    """
    checks.flag("per_channel", per_channel)
    max_value = check_max_value(max_value)

    def lower(image: Image, key: Key, amount: Drawn, salt: Drawn) -> list[Step]:
        limits = draws.to_int(as_rows(amount * salt, amount) * 2.0**CHANCE_BITS)
        white = white_of(image, max_value)
        white = stored_as(image.dtype, white, f"max_value {white} cannot be stored in {image.dtype}")
        return [Replace(speckle(_pixels(image, per_channel), key, limits, white, per_channel))]

    amount, salt = varying.probability("amount", amount), varying.probability("salt", salt)
    return color_stage(lower, keeps_pil=True, amount=amount, salt=salt)(image, key=key)


@cache
def normal_levels() -> NDArray[np.float32]:
    """The standard normal distribution, as a table for `draws.pick`."""
    from statistics import NormalDist

    return np.array(list(map(NormalDist().inv_cdf, draws.quantiles())), np.float32)


def _pixels(image: Image, per_channel: bool) -> Array:
    if not per_channel:  # Otherwise the layout makes no difference.
        doubt_layout(image.shape)
    return image.pixels()


def _scaled(x: Array, gains: Array, white: float) -> Array:
    return clamp(x * gains, white)
