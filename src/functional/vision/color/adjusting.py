"""Brightness, contrast, saturation and hue. Integer results are rounded and clipped; floats are not."""

import itertools
import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ...._core import checks, draws
from ...._core.arrays import Array, beside, is_traced, namespace
from ...._core.draws import Drawn
from ...._core.geometry import image_channels
from ...._core.keys import KeyLike
from ...._core.notes import note
from ...primitives.color import BRIGHTNESS, CONTRAST, HUE, SATURATION, adjust_colors, blend, mean_grey
from ...stages import Image, Replace, Stage, Step
from .checking import check_channels, check_factor, check_factors, check_rgb, check_tones
from .lowering import as_vector, color_stage, curve_stage, curve_steps

Spread: TypeAlias = float | Sequence[float]

_NAMES = ("brightness", "contrast", "saturation", "hue")
_NEUTRAL = (1, 1, 1, 0)


def adjust_brightness(image: Array, brightness_factor: float) -> Array:
    """Multiply by `brightness_factor`: 0 gives black, and 1 the image.

    >>> F.adjust_brightness(np.array([[10, 200]], np.uint8), 2)
    array([[ 20, 255]], dtype=uint8)
    """
    return prepare_adjust_brightness(brightness_factor)(image)


def prepare_adjust_brightness(brightness_factor: float) -> Stage:
    factor = check_factor("brightness_factor", brightness_factor)
    return curve_stage(lambda image: brightness_steps(image, factor), keeps_pil=True)


def brightness_steps(image: Image, factor: Drawn) -> list[Step]:
    return curve_steps(image, operator.mul, factor)


def adjust_contrast(image: Array, contrast_factor: float) -> Array:
    """Scale each value's distance from the frame's mean grey: 0 gives that grey, and 1 the image.

    The grey is the mean luma of three channels, and the plain mean of any other number.

    >>> F.adjust_contrast(np.array([[80, 120]], np.uint8), 2)
    array([[ 60, 140]], dtype=uint8)
    """
    return prepare_adjust_contrast(contrast_factor)(image)


def prepare_adjust_contrast(contrast_factor: float) -> Stage:
    factor = check_factor("contrast_factor", contrast_factor)
    return color_stage(lambda image, key: contrast_steps(image, factor), keeps_pil=True)


def contrast_steps(image: Image, factor: Drawn) -> list[Step]:
    return curve_steps(image, blend, mean_grey(image.pixels()), factor)


def adjust_saturation(image: Array, saturation_factor: float) -> Array:
    """Scale each RGB pixel's distance from its luma: 0 gives grey, and 1 the image.

    >>> F.adjust_saturation(np.array([[[255, 0, 0]]], np.uint8), 0)
    array([[[76, 76, 76]]], dtype=uint8)
    """
    return prepare_adjust_saturation(saturation_factor)(image)


def random_color(image: Array, degrees: Sequence[float] = (0.1, 1.9), *, key: KeyLike) -> Array:
    """Do as `adjust_saturation` does, with a factor drawn uniformly from `degrees`.

    >>> F.random_color(np.array([[[150, 100, 100]]], np.uint8), (2, 2), key=0)
    array([[[185,  85,  85]]], dtype=uint8)
    """
    return prepare_random_color(degrees)(image, key=key)


def prepare_adjust_saturation(saturation_factor: float) -> Stage:
    factor = check_factor("saturation_factor", saturation_factor)
    return color_stage(lambda image, key: saturation_steps(image, factor), check_rgb, keeps_pil=True)


def prepare_random_color(degrees: Sequence[float]) -> Stage:
    low, high = check_factors("degrees", degrees)

    def lower(image: Image, key: Any) -> list[Step]:
        factor = draws.uniform(draws.words(key)[0], low, high)
        note("RandomColor", factor=factor)
        return saturation_steps(image, factor)

    return color_stage(lower, check_rgb, random=True, keeps_pil=True)


def saturation_steps(image: Image, factor: Drawn) -> list[Step]:
    return _single_steps(image, SATURATION, factor)


def adjust_hue(image: Array, hue_factor: float) -> Array:
    """Turn the hue of each RGB pixel by `hue_factor`, a fraction of the colour circle from -0.5 to 0.5.

    >>> F.adjust_hue(np.array([[[255, 0, 0]]], np.uint8), 1 / 3)
    array([[[  0, 255,   0]]], dtype=uint8)
    """
    return prepare_adjust_hue(hue_factor)(image)


def prepare_adjust_hue(hue_factor: float) -> Stage:
    turns = checks.number("hue_factor", hue_factor, -0.5, 0.5)
    return color_stage(lambda image, key: _single_steps(image, HUE, turns), check_rgb, keeps_pil=True)


def random_color_adjust(
    image: Array,
    brightness: Spread = (1, 1),
    contrast: Spread = (1, 1),
    saturation: Spread = (1, 1),
    hue: Spread = (0, 0),
    *,
    key: KeyLike,
) -> Array:
    """Adjust brightness, contrast, saturation and hue by uniformly drawn factors, in a random order.

    Each argument is (min, max), or a number that stands for that distance either side of no change.
    A grey image has no saturation or hue to change.

    >>> F.random_color_adjust(np.array([[[150, 100, 50]]], np.uint8), 0.4, 0.4, 0.4, 0.1, key=0)
    array([[[...]]], dtype=uint8)
    """
    return prepare_random_color_adjust(brightness, contrast, saturation, hue)(image, key=key)


def prepare_random_color_adjust(
    brightness: Spread, contrast: Spread, saturation: Spread, hue: Spread
) -> Stage:
    ranges = [_range(kind, value) for kind, value in enumerate((brightness, contrast, saturation, hue))]
    kinds = tuple(kind for kind, ends in enumerate(ranges) if set(ends) != {_NEUTRAL[kind]})
    orders = np.array(list(itertools.permutations(range(len(kinds)))), np.int32)
    named_orders = np.array([_NAMES[kind] for kind in kinds])[orders]

    def check(image: Image) -> None:
        check_tones(image)
        if SATURATION in kinds or HUE in kinds:
            check_channels(image, 1, 3)

    def lower(image: Image, key: Any) -> list[Step]:
        if not kinds:
            return []
        words = (*draws.words(key, 0), *draws.words(key, 1))
        factors = [draws.uniform(words[kind], *ranges[kind]) for kind in kinds]
        index = draws.below(draws.words(key, 2)[0], len(orders))
        if is_traced(index):
            return _ordered_steps(image, kinds, factors, beside(orders, index)[index])
        drawn = {_NAMES[kind]: factor for kind, factor in zip(kinds, factors, strict=True)}
        note("RandomColorAdjust", **drawn, order=named_orders[index])
        return _ordered_steps(image, kinds, factors, orders[index])

    return color_stage(lower, check, random=True, keeps_pil=True)


def _range(kind: int, value: Spread) -> tuple[float, float]:
    name = _NAMES[kind]
    if checks.is_sequence(value):
        return checks.interval(name, value, -0.5, 0.5) if kind == HUE else check_factors(name, value)
    if kind == HUE:
        turns = checks.number(name, value, 0, 0.5)
        return -turns, turns
    distance = check_factor(name, value)
    return max(0, 1 - distance), 1 + distance


def _ordered_steps(image: Image, kinds: tuple[int, ...], factors: list[Drawn], order: Array) -> list[Step]:
    if kinds == (BRIGHTNESS,):  # A table can merge with its neighbours.
        return brightness_steps(image, factors[0])
    if kinds == (CONTRAST,):
        return contrast_steps(image, factors[0])
    if type(factors[0]) is float:
        columns = np.array([factors])
    else:
        columns = namespace(factors[0]).stack(factors, axis=-1).reshape(-1, len(kinds))
    return [Replace(adjust_colors(image.pixels(), kinds, columns, order.reshape(-1, len(kinds))))]


def _single_steps(image: Image, kind: int, factor: Drawn) -> list[Step]:
    if image_channels(image.shape) == 1:
        return []
    check_channels(image, 3)
    factors = as_vector(factor)[:, None]
    return [Replace(adjust_colors(image.pixels(), (kind,), factors, np.zeros(factors.shape, np.int32)))]
