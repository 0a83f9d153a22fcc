"""Brightness, contrast, saturation and hue. Integer results are rounded and clipped; floats are not."""

import itertools
import operator
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...._core import checks, draws, varying
from ...._core.arrays import Array, beside
from ...._core.draws import Drawn
from ...._core.geometry import image_channels
from ...._core.keys import Key, KeyLike
from ...._core.varying import Varying, is_fixed
from ...primitives.color import BRIGHTNESS, CONTRAST, HUE, SATURATION, adjust_colors, blend, mean_grey
from ...stages import Image, Step, transform
from ...stages.steps import Adjustment, neutral_unless
from .channels import reorder_steps
from .checking import check_channels, check_factor, check_factors, check_grey_or_rgb, check_rgb, check_tones
from .lowering import as_vector, color_stage, curve_steps, draw_factor

__all__ = [
    "adjust_brightness",
    "adjust_contrast",
    "adjust_hue",
    "adjust_saturation",
    "random_color",
    "random_color_adjust",
    "random_photometric_distort",
]


_NAMES = ("brightness", "contrast", "saturation", "hue")
_NEUTRAL = (1, 1, 1, 0)
_PHOTOMETRIC_ORDERS = np.array(
    [(BRIGHTNESS, SATURATION, HUE, CONTRAST), (BRIGHTNESS, CONTRAST, SATURATION, HUE)], np.int32
)


@transform
def adjust_brightness(image: Array, brightness_factor: Varying, *, key: KeyLike = None) -> Array:
    """Multiply by `brightness_factor`: 0 gives black, and 1 the image.

    >>> F.adjust_brightness(np.array([[10, 200]], np.uint8), 2)
    array([[ 20, 255]], dtype=uint8)
    """

    def lower(image: Image, brightness_factor: Drawn) -> list[Step]:
        return brightness_steps(image, brightness_factor)

    factor = check_factor("brightness_factor", brightness_factor)
    return color_stage(lower, keeps_pil=True, brightness_factor=factor)(image, key=key)


def brightness_steps(image: Image, factor: Drawn) -> list[Step]:
    return curve_steps(image, operator.mul, factor)


@transform
def adjust_contrast(image: Array, contrast_factor: Varying, *, key: KeyLike = None) -> Array:
    """Scale each value's distance from the frame's mean grey: 0 gives that grey, and 1 the image.

    The grey is the mean luma of three channels, and the plain mean of any other number.

    >>> F.adjust_contrast(np.array([[80, 120]], np.uint8), 2)
    array([[ 60, 140]], dtype=uint8)
    """

    def lower(image: Image, contrast_factor: Drawn) -> list[Step]:
        return contrast_steps(image, contrast_factor)

    factor = check_factor("contrast_factor", contrast_factor)
    return color_stage(lower, keeps_pil=True, contrast_factor=factor)(image, key=key)


def contrast_steps(image: Image, factor: Drawn) -> list[Step]:
    return curve_steps(image, blend, mean_grey(image.pixels()), factor)


@transform
def adjust_saturation(image: Array, saturation_factor: Varying, *, key: KeyLike = None) -> Array:
    """Scale each RGB pixel's distance from its luma: 0 gives grey, and 1 the image.

    >>> F.adjust_saturation(np.array([[[255, 0, 0]]], np.uint8), 0)
    array([[[76, 76, 76]]], dtype=uint8)
    """

    def lower(image: Image, saturation_factor: Drawn) -> list[Step]:
        return saturation_steps(image, saturation_factor)

    factor = check_factor("saturation_factor", saturation_factor)
    return color_stage(lower, check=check_rgb, keeps_pil=True, saturation_factor=factor)(image, key=key)


@transform
def random_color(image: Array, degrees: Sequence[Varying] = (0.1, 1.9), *, key: KeyLike) -> Array:
    """Do as `adjust_saturation` does, with a factor drawn uniformly from `degrees`.

    >>> F.random_color(np.array([[[150, 100, 100]]], np.uint8), (2, 2), key=0)
    array([[[185,  85,  85]]], dtype=uint8)
    """
    ends = check_factors("degrees", degrees)
    return color_stage(saturation_steps, draw_factor, check_rgb, keeps_pil=True, degrees=ends)(image, key=key)


def saturation_steps(image: Image, factor: Drawn) -> list[Step]:
    return _single_steps(image, SATURATION, factor)


@transform
def adjust_hue(image: Array, hue_factor: Varying, *, key: KeyLike = None) -> Array:
    """Turn the hue of each RGB pixel by `hue_factor`, a fraction of the colour circle from -0.5 to 0.5.

    >>> F.adjust_hue(np.array([[[255, 0, 0]]], np.uint8), 1 / 3)
    array([[[  0, 255,   0]]], dtype=uint8)
    """

    def lower(image: Image, hue_factor: Drawn) -> list[Step]:
        return _single_steps(image, HUE, hue_factor)

    turns = _check_turns("hue_factor", hue_factor)
    return color_stage(lower, check=check_rgb, keeps_pil=True, hue_factor=turns)(image, key=key)


@transform
def random_color_adjust(
    image: Array,
    brightness: Varying | Sequence[Varying] = (1, 1),
    contrast: Varying | Sequence[Varying] = (1, 1),
    saturation: Varying | Sequence[Varying] = (1, 1),
    hue: Varying | Sequence[Varying] = (0, 0),
    *,
    key: KeyLike,
) -> Array:
    """Adjust brightness, contrast, saturation and hue by uniformly drawn factors, in a random order.

    Each argument is (min, max), or a number that stands for that distance either side of no change.
    A grey image has no saturation or hue to change.

    >>> F.random_color_adjust(np.array([[[150, 100, 50]]], np.uint8), 0.4, 0.4, 0.4, 0.1, key=0)
    array([[[...]]], dtype=uint8)
    """
    spreads = [
        _check_spread(kind, value) for kind, value in enumerate((brightness, contrast, saturation, hue))
    ]
    kinds = tuple(
        kind
        for kind, spread in enumerate(spreads)
        if not is_fixed(spread) or set(_range(kind, spread)) != {_NEUTRAL[kind]}
    )
    orders = np.array(list(itertools.permutations(range(len(kinds)))), np.int32)
    named_orders = np.array([_NAMES[kind] for kind in kinds])[orders]

    def check(image: Image) -> None:
        check_tones(image)
        if SATURATION in kinds or HUE in kinds:
            check_channels(image, 1, 3)

    def draw(
        image: Image, key: Key, brightness: Drawn, contrast: Drawn, saturation: Drawn, hue: Drawn
    ) -> dict[str, Drawn]:
        if not kinds:
            return {"_factors": [], "_order": None}
        spreads, words = (brightness, contrast, saturation, hue), (*draws.words(key, 0), *draws.words(key, 1))
        factors = {_NAMES[kind]: draws.uniform(words[kind], *_range(kind, spreads[kind])) for kind in kinds}
        index = draws.below(draws.words(key, 2)[0], len(orders))
        order, names = (
            (beside(orders, index)[index], index) if key.is_traced else (orders[index], named_orders[index])
        )
        return {**factors, "order": names, "_factors": list(factors.values()), "_order": order}

    def lower(image: Image, _factors: list[Drawn], _order: Array) -> list[Step]:
        return _ordered_steps(image, kinds, _factors, _order) if kinds else []

    arguments = dict(zip(_NAMES, spreads, strict=True))
    return color_stage(lower, draw, check, keeps_pil=True, **arguments)(image, key=key)


@transform
def random_photometric_distort(
    image: Array,
    brightness: Varying | Sequence[Varying] = (0.875, 1.125),
    contrast: Varying | Sequence[Varying] = (0.5, 1.5),
    saturation: Varying | Sequence[Varying] = (0.5, 1.5),
    hue: Varying | Sequence[Varying] = (-0.05, 0.05),
    prob: Varying = 0.5,
    *,
    key: KeyLike,
) -> Array:
    """The photometric distortion of SSD (Liu et al., 2016), for a grey or RGB image.

    It adjusts brightness, contrast, saturation and hue, and then shuffles the channels, each with probability
    `prob`. Half of the time, contrast comes after hue. The ranges are as for `random_color_adjust`.

    >>> F.random_photometric_distort(np.array([[[150, 100, 50]]], np.uint8), key=0)
    array([[[...]]], dtype=uint8)
    """

    def draw(image: Image, key: Key, **values: Drawn) -> dict[str, Drawn]:
        drawn = {}
        for kind, name in enumerate(_NAMES):
            for_coin, for_factor = draws.words(key, kind)
            factor = draws.uniform(for_factor, *_range(kind, values[name]))
            drawn[name] = draws.where(draws.happens(for_coin, values["prob"]), factor, float(_NEUTRAL[kind]))
        for_coin, for_order = draws.words(key, len(_NAMES))
        shuffles, channels = draws.happens(for_coin, values["prob"]), image_channels(image.shape)
        order = np.arange(channels, dtype=np.int32)
        if shuffles is not False:
            order = draws.where(draws.column(shuffles), draws.shuffled(key, channels, len(_NAMES) + 1), order)
        early = draws.below(for_order, 2)
        return {**drawn, "early_contrast": early, "channels": order, "_shuffles": shuffles}

    def lower(image: Image, **values: Drawn) -> Iterator[Step]:
        factors, early = [values[name] for name in _NAMES], values["early_contrast"]
        if draws.is_number(early):  # One sample skips what it did not draw.
            kinds = tuple(k for k in _PHOTOMETRIC_ORDERS[early].tolist() if factors[k] != _NEUTRAL[k])
            factors, order = [factors[kind] for kind in kinds], np.arange(len(kinds), dtype=np.int32)
        else:
            kinds, order = tuple(range(len(_NAMES))), draws.entry(_PHOTOMETRIC_ORDERS, early)
        if kinds:
            yield from _ordered_steps(image, kinds, factors, order)
        if values["_shuffles"] is not False:
            yield from reorder_steps(image, values["channels"])

    given = enumerate((brightness, contrast, saturation, hue))
    arguments = {_NAMES[kind]: _check_spread(kind, value) for kind, value in given}
    prob = varying.probability("prob", prob)
    return color_stage(lower, draw, check_grey_or_rgb, keeps_pil=True, prob=prob, **arguments)(image, key=key)


def _check_turns(name: str, value: Any) -> Any:
    return varying.number(name, value, -0.5, 0.5)


def _check_spread(kind: int, value: Any) -> Any:
    name = _NAMES[kind]
    if checks.is_sequence(value):
        return varying.interval(name, value, _check_turns if kind == HUE else check_factor)
    return varying.number(name, value, 0, 0.5) if kind == HUE else check_factor(name, value)


def _range(kind: int, spread: Drawn) -> tuple[Drawn, ...]:
    if type(spread) is tuple:
        return spread
    return (-spread, spread) if kind == HUE else (draws.clip(1 - spread, 0.0), 1 + spread)


def _ordered_steps(image: Image, kinds: tuple[int, ...], factors: list[Drawn], order: Array) -> list[Step]:
    if kinds == (BRIGHTNESS,):  # A table can merge with its neighbours.
        return brightness_steps(image, factors[0])
    if kinds == (CONTRAST,):
        return contrast_steps(image, factors[0])
    return [_adjustment(kinds, draws.stack(factors).reshape(-1, len(kinds)), order.reshape(-1, len(kinds)))]


def _single_steps(image: Image, kind: int, factor: Drawn) -> list[Step]:
    if image_channels(image.shape) == 1:
        return []
    check_channels(image, 3)
    factors = as_vector(factor)[:, None]
    return [_adjustment((kind,), factors, np.zeros(factors.shape, np.int32))]


def _adjustment(kinds: tuple[int, ...], factors: Array, order: Array) -> Step:
    def run(pixels: Array, where: Array | None) -> Array:
        if where is None:
            return adjust_colors(pixels, kinds, factors, order)
        own = neutral_unless(where, factors, np.take(_NEUTRAL, kinds))
        return adjust_colors(pixels, kinds, own, np.broadcast_to(order, own.shape))

    return Adjustment(run)
