"""Box, median and motion blur, and 3 by 3 filters that bring out edges."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...._core import checks, draws, varying
from ...._core.arrays import Array, beside, namespace
from ...._core.draws import Drawn
from ...._core.keys import KeyLike
from ...._core.layout import doubt_layout
from ...._core.varying import Bounded, Varying
from ...primitives.image_filters import box_filter, median_filter, sum_neighbours
from ...primitives.warp import TIE_BREAK
from ...stages import Image, Replace, Stage, Step, transform
from .blur_and_sharpen import check_kernel_size, reach_of
from .checking import check_factor, check_max_value, check_numbers
from .lowering import as_rows, as_vector, color_stage, white_of

__all__ = ["box_blur", "emboss", "median_blur", "motion_blur", "sharpen"]

_LARGEST_MEDIAN = 255
_LONGEST_MOTION = 255
# (down, across) of the pixel itself, and then of the neighbours that each filter weighs.
_ALL_AROUND = np.array(
    [(0, 0), (-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)], np.int32
)
_DIAGONALLY = np.array([(0, 0), (-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)], np.int32)


@transform
def box_blur(image: Array, kernel_size: Bounded = 3, *, key: KeyLike = None) -> Array:
    """Take the mean of a square with an odd side. The image is mirrored about its outermost pixels.

    >>> F.box_blur(np.array([[0, 0, 90, 0, 0]], np.uint8), 3)
    array([[ 0, 30, 30, 30,  0]], dtype=uint8)
    """
    size = check_kernel_size("kernel_size", kernel_size)
    reach = reach_of(size)

    def lower(image: Image, kernel_size: Drawn) -> list[Step]:
        return [Replace(box_filter(image.pixels(), as_vector(kernel_size), reach))]

    return color_stage(lower, check=_check, keeps_pil=True, kernel_size=size)(image, key=key)


@transform
def median_blur(image: Array, kernel_size: Bounded = 3, *, key: KeyLike = None) -> Array:
    """Take each channel's median over a square with an odd side. The outermost pixels repeat beyond the edge.

    >>> F.median_blur(np.array([[0, 90, 0, 50, 50]], np.uint8), 3)
    array([[ 0,  0, 50, 50, 50]], dtype=uint8)
    """
    size = check_kernel_size("kernel_size", kernel_size, _LARGEST_MEDIAN)
    possible = tuple(sorted(set(varying.extremes(size))))

    def lower(image: Image, kernel_size: Drawn) -> list[Step]:
        return [Replace(median_filter(image.pixels(), as_vector(kernel_size), possible))]

    return color_stage(lower, check=_check, keeps_pil=True, kernel_size=size)(image, key=key)


@transform
def motion_blur(
    image: Array,
    kernel_size: Bounded = 7,
    angle: Varying = 0.0,
    direction: Varying = 0.0,
    offset: Sequence[Varying] = (0.0, 0.0),
    *,
    key: KeyLike = None,
) -> Array:
    """Take the mean of the pixels on a line. The image is mirrored about its outermost pixels.

    Args:
        kernel_size: The line's odd length. It stays inside a square of that side around the pixel.
        angle: In degrees, clockwise from the right.
        direction: From -1 to 1. That share of the half of the line behind the pixel is left out; or, if it is
            negative, of the half ahead.
        offset: Moves the line (across, down), by up to one radius. The image moves the other way.

    >>> F.motion_blur(np.array([[0, 0, 90, 0, 0]], np.uint8), 3, direction=1)
    array([[ 0, 45, 45,  0,  0]], dtype=uint8)
    """
    size = check_kernel_size("kernel_size", kernel_size, _LONGEST_MOTION)
    reach = reach_of(size)

    def lower(image: Image, kernel_size: Drawn, angle: Drawn, direction: Drawn, offset: Drawn) -> list[Step]:
        down, across, weights = _line(reach, kernel_size, angle, direction, offset)
        return [Replace(sum_neighbours(image.pixels(), down, across, weights, reach, None))]

    return color_stage(
        lower,
        check=_check,
        keeps_pil=True,
        kernel_size=size,
        angle=varying.number("angle", angle),
        direction=_check_share("direction", direction),
        offset=checks.sequence("offset", offset, _check_share, (2,)),
    )(image, key=key)


@transform
def sharpen(
    image: Array,
    amount: Varying = 0.35,
    lightness: Varying = 1.0,
    *,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """Blend with a filter that weighs a pixel by `8 + lightness` and its eight neighbours by -1, and clip.

    The image is mirrored about its outermost pixels.

    Args:
        amount: The filter's share, from 0 to 1.
        lightness: What the filter multiplies a flat area by.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.sharpen(np.array([[100, 100, 120, 120]], np.uint8), 0.5)
    array([[100,  70, 150, 120]], dtype=uint8)
    """

    def weights(amount: Drawn, lightness: Drawn) -> Array:
        return as_rows(1 + amount * (7 + lightness), *[-amount] * 8)

    amount, lightness = varying.probability("amount", amount), check_factor("lightness", lightness)
    return _edge_stage(_ALL_AROUND, weights, max_value, amount=amount, lightness=lightness)(image, key=key)


@transform
def emboss(
    image: Array,
    amount: Varying = 0.35,
    strength: Varying = 0.45,
    *,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """Add the slope towards the bottom right, as light falling on a relief would, and clip.

    The image is mirrored about its outermost pixels.

    Args:
        amount: The share of the slope, from 0 to 1.
        strength: The weight in it of the four nearest neighbours. The two diagonal ones weigh 1 more.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.emboss(np.array([[100, 100, 120, 120]], np.uint8), 0.5, 0)
    array([[100, 110, 130, 120]], dtype=uint8)
    """

    def weights(amount: Drawn, strength: Drawn) -> Array:
        near, diagonal = amount * strength, amount * (1 + strength)
        return as_rows(1.0, -diagonal, -near, -near, near, near, diagonal)

    amount, strength = varying.probability("amount", amount), check_factor("strength", strength)
    return _edge_stage(_DIAGONALLY, weights, max_value, amount=amount, strength=strength)(image, key=key)


def _check(image: Image) -> None:
    check_numbers(image)
    doubt_layout(image.shape)


def _check_share(name: str, value: Any) -> Any:
    return varying.number(name, value, -1, 1)


def _edge_stage(offsets: Array, weights: Callable[..., Array], max_value: Any, **arguments: Any) -> Stage:
    max_value, (down, across) = check_max_value(max_value), offsets.T[:, None]

    def lower(image: Image, **values: Drawn) -> list[Step]:
        rows, white = weights(*(values[name] for name in arguments)), white_of(image, max_value)
        return [Replace(sum_neighbours(image.pixels(), down, across, rows, 1, white))]

    return color_stage(lower, check=_check, keeps_pil=True, **arguments)


def _line(
    reach: int, size: Drawn, angle: Drawn, direction: Drawn, offset: tuple[Drawn, Drawn]
) -> tuple[Array, Array, Array]:
    """The pixels nearest to `size` evenly spread points, and equal weights for those that differ."""
    radius, radians = size // 2, angle % 360 * (math.pi / 180)
    first, last = -radius * (1 - draws.clip(direction, 0.0)), radius * (1 + draws.clip(direction, high=0.0))
    trigonometry, step = draws.library(radians), (last - first) / draws.clip(size - 1, 1, 2 * reach + 1)
    sine, cosine = trigonometry.sin(radians), trigonometry.cos(radians)
    rows = as_rows(radius, first, step, sine, cosine, offset[1], offset[0])
    xp, (radius, first, step), axes = namespace(rows), rows.T[:3, :, None], rows.T[3:, :, None]
    along = first + step * xp.minimum(beside(np.arange(2 * reach + 1), rows, rows.dtype), 2 * radius)
    nearest = xp.floor(along * axes[:2] + radius * axes[2:] + (0.5 + TIE_BREAK))
    down, across = draws.to_int(xp.minimum(xp.maximum(nearest, -radius), radius))
    moves = (down[:, 1:] != down[:, :-1]) | (across[:, 1:] != across[:, :-1])
    is_new = xp.concat([xp.ones_like(radius), xp.astype(moves, rows.dtype)], axis=1)
    return down, across, is_new / xp.sum(is_new, axis=1, keepdims=True)
