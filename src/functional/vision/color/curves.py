"""Map each value by a curve that does not depend on the rest of the image."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...._core import checks, draws, varying
from ...._core.arrays import Array, beside, namespace
from ...._core.draws import Drawn
from ...._core.dtypes import FLOATS
from ...._core.keys import Key, KeyLike
from ...._core.varying import Varying
from ...stages import ByteTable, Image, Stage, Step, transform
from ...stages.action import Drawing
from .checking import check_factor, check_level, check_max_value, check_no_alpha, check_rgb
from .lowering import (
    BYTES,
    TOP_LEVEL,
    color_stage,
    curve_steps,
    leading_axes,
    sometimes,
    white_of,
)

__all__ = [
    "adjust_gamma",
    "invert",
    "posterize",
    "random_invert",
    "random_lighting",
    "random_posterize",
    "random_solarize",
    "solarize",
]

# The principal components of ImageNet's colours as rows, each times its weight (Krizhevsky et al., 2012).
_LIGHTING = np.array([[55.46], [4.794], [1.148]]) * np.array(
    [[-0.5675, -0.5808, -0.5836], [0.7192, -0.0045, -0.6948], [0.4009, -0.8140, 0.4203]]
)
# A float that was made from a byte must count as that level, however the division was rounded.
_SLACK = 2.0**-21


@transform
def adjust_gamma(
    image: Array, gamma: Varying, gain: Varying = 1, *, max_value: float | None = None, key: KeyLike = None
) -> Array:
    """`white * gain * (image / white) ** gamma`, clipped to the range from 0 to white.

    Args:
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.adjust_gamma(np.array([[0, 64, 255]], np.uint8), 0.5)
    array([[  0, 128, 255]], dtype=uint8)
    """
    max_value = check_max_value(max_value)

    def lower(image: Image, gamma: Drawn, gain: Drawn) -> list[Step]:
        return curve_steps(image, _gamma, gamma, gain, white_of(image, max_value))

    gamma, gain = check_factor("gamma", gamma), check_factor("gain", gain)
    return color_stage(lower, keeps_pil=True, gamma=gamma, gain=gain)(image, key=key)


def _gamma(x: Array, gamma: float, gain: float, white: float) -> Array:
    xp = namespace(x)
    black = x <= 0  # The power's slope can be infinite there.
    power = xp.where(black, 0.0**gamma, xp.where(black, 1.0, x / white) ** gamma)
    return xp.minimum(power * (gain * white), float(white))


@transform
def invert(image: Array, *, max_value: float | None = None, key: KeyLike = None) -> Array:
    """`white - image`. Four channels are refused, since the last may be alpha.

    White is 255 even for floats, as in MindSpore: **pass `max_value=1` for floats from 0 to 1.**

    Args:
        max_value: White. By default 65535 for uint16, and otherwise 255.

    >>> F.invert(np.array([[0, 55]], np.uint8))
    array([[255, 200]], dtype=uint8)
    """
    max_value = check_max_value(max_value)
    return color_stage(lambda image: invert_steps(image, max_value), check=check_no_alpha, keeps_pil=True)(
        image, key=key
    )


@transform
def random_invert(
    image: Array, prob: Varying = 0.5, *, max_value: float | None = None, key: KeyLike
) -> Array:
    """With probability `prob`, do as `invert` does. **Pass `max_value=1` for floats from 0 to 1.**

    >>> F.random_invert(np.array([[0.25]]), 1.0, max_value=1, key=0)
    array([[0.75]])
    """
    steps = partial(invert_steps, max_value=check_max_value(max_value))
    return sometimes(prob, steps, check_no_alpha)(image, key=key)


def invert_steps(image: Image, max_value: float | None = None) -> list[Step]:
    return curve_steps(image, _invert, white_of(image, max_value, TOP_LEVEL))


def _invert(x: Array, white: float) -> Array:
    return white - x


@transform
def posterize(image: Array, bits: Varying, *, max_value: float | None = None, key: KeyLike = None) -> Array:
    """Keep the top `bits` bits of each value, from 0 to 8. Floats are first rounded to 256 levels.

    Args:
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.posterize(np.array([[63, 64, 255]], np.uint8), 2)
    array([[  0,  64, 192]], dtype=uint8)
    """
    return _posterizing(_check_bits("bits", bits), None, max_value)(image, key=key)


@transform
def random_posterize(
    image: Array, bits: Varying | Sequence[Varying] = (8, 8), *, max_value: float | None = None, key: KeyLike
) -> Array:
    """Do as `posterize` does, with a number of bits drawn from (min, max), both included.

    >>> {F.random_posterize(np.array([[255]], np.uint8), (1, 2), key=k).item() for k in range(9)}
    {128, 192}
    """

    def draw(image: Image, key: Key, bits: tuple[Drawn, ...]) -> dict[str, Drawn]:
        return {"bits": bits[0] + draws.below(draws.words(key)[0], bits[-1] - bits[0] + 1)}

    return _posterizing(_one_or_range("bits", bits, _check_bits), draw, max_value)(image, key=key)


def _posterizing(bits: Any, draw: Drawing | None, max_value: float | None) -> Stage:
    white = check_max_value(max_value)
    return color_stage(lambda image, bits: posterize_steps(image, bits, white), draw, bits=bits)


def posterize_steps(image: Image, bits: Drawn, max_value: float | None = None) -> list[Step]:
    white = white_of(image, max_value)
    return curve_steps(image, _posterize, 2.0**bits, white, white / TOP_LEVEL if image.dtype in FLOATS else 1)


def _posterize(x: Array, count: Any, white: float, level: float) -> Array:
    xp = namespace(x)
    step = (white + level) / count
    return xp.floor((xp.minimum(x, float(white)) + level / 2) / step) * step


def _check_bits(name: str, value: Any) -> Any:
    return varying.integer(name, value, 0, 8)


@transform
def solarize(
    image: Array,
    threshold: Varying | Sequence[Varying],
    *,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """Invert the values from `threshold` up, or those within (min, max), both included.

    White is 255 even for floats, as in MindSpore: **pass `max_value=1` for floats from 0 to 1.**

    Args:
        threshold: On a scale where white is 255, whatever the dtype, so torchvision's 0.5 for floats is 128
            here. Equal ends mean from there up.
        max_value: White. By default 65535 for uint16, and otherwise 255.

    >>> F.solarize(np.array([[99, 100, 255]], np.uint8), 100)
    array([[ 99, 155,   0]], dtype=uint8)
    """
    check = partial(varying.number, low=0, high=TOP_LEVEL)
    ends = _one_or_range("threshold", threshold, check)
    return _solarizing(ends if len(ends) > 1 else ends[0], None, max_value)(image, key=key)


@transform
def random_solarize(
    image: Array, threshold: Sequence[Varying] = (0, 255), *, max_value: float | None = None, key: KeyLike
) -> Array:
    """Do as `solarize` does, between two whole numbers that are drawn from `threshold`.

    White is 255 even for floats, as in MindSpore: **pass `max_value=1` for floats from 0 to 1.**

    >>> F.random_solarize(np.array([[99, 100, 255]], np.uint8), (100, 100), key=0)
    array([[ 99, 155,   0]], dtype=uint8)
    """

    def draw(image: Image, key: Key, threshold: tuple[Drawn, ...]) -> dict[str, Drawn]:
        least, most = threshold[0], threshold[-1]
        first, second = (least + draws.below(word, most - least + 1) for word in draws.words(key))
        low = draws.where(first < second, first, second)
        return {"threshold": (low, first + second - low)}

    return _solarizing(varying.interval("threshold", threshold, check_level), draw, max_value)(image, key=key)


def _solarizing(threshold: Any, draw: Drawing | None, max_value: float | None) -> Stage:
    white = check_max_value(max_value)

    def lower(image: Image, threshold: Drawn) -> list[Step]:
        low, high = threshold if type(threshold) is tuple else (threshold, threshold)
        return solarize_steps(image, low, high, white)

    return color_stage(lower, draw, threshold=threshold)


def solarize_steps(image: Image, low: Drawn, high: Drawn, max_value: float | None = None) -> list[Step]:
    if type(low) is type(high) is int and image.dtype == "uint8" and max_value is None:
        table = BYTES.copy()  # There are too many pairs to keep, and this is far quicker than the curve.
        table[low : None if low == high else high + 1] ^= TOP_LEVEL
        return [ByteTable(table[None])]
    high = draws.where(low == high, math.inf, high)
    return curve_steps(image, _solarize, low, high, white_of(image, max_value, TOP_LEVEL))


def _solarize(x: Array, low: Any, high: Any, white: float) -> Array:
    level = white / TOP_LEVEL
    inside = (x >= low * (level * (1 - _SLACK))) & (x <= high * (level * (1 + _SLACK)))
    return namespace(x).where(inside, white - x, x)


def _one_or_range(name: str, value: Any, check: Callable[[str, Any], Any]) -> tuple[Any, ...]:
    return varying.interval(name, value, check) if checks.is_sequence(value) else (check(name, value),)


@transform
def random_lighting(
    image: Array, alpha: Varying = 0.05, *, max_value: float | None = None, key: KeyLike
) -> Array:
    """Add one random colour to every RGB pixel, along the principal components of ImageNet, as for AlexNet.

    White is 255 even for floats, as in MindSpore: **pass `max_value=1` for floats from 0 to 1.**

    Args:
        alpha: The standard deviation of the weight of each component.
        max_value: White. By default 65535 for uint16, and otherwise 255.

    >>> F.random_lighting(np.full((1, 1, 3), 100, np.uint8), 0.5, key=0)
    array([[[...]]], dtype=uint8)
    """
    max_value = check_max_value(max_value)

    def draw(image: Image, key: Key, alpha: Drawn) -> dict[str, Drawn]:
        return {"weights": [alpha * draws.normal(*draws.words(key, slot)) for slot in range(3)]}

    def lower(image: Image, weights: list[Drawn]) -> list[Step]:
        stacked = draws.stack(weights)
        components = beside(_LIGHTING * (white_of(image, max_value, TOP_LEVEL) / TOP_LEVEL), stacked)
        shift = (stacked[..., None] * components).sum(axis=-2)
        frames = [1] * (leading_axes(image) - len(image.batch))
        return curve_steps(image, operator.add, shift.reshape(*image.batch, *frames, 3))

    return color_stage(lower, draw, check_rgb, keeps_pil=True, alpha=check_factor("alpha", alpha))(
        image, key=key
    )
