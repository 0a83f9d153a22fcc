"""Spread the values of each channel of each frame over the whole range."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from ...._core import checks, draws, limits, varying
from ...._core.arrays import Array, beside, contiguous, namespace
from ...._core.blocks import in_blocks
from ...._core.checks import Size
from ...._core.draws import Drawn
from ...._core.dtypes import cast, saturate
from ...._core.geometry import image_size
from ...._core.keys import KeyLike
from ...._core.layout import doubt_layout
from ...._core.varying import Varying
from ...primitives.color import as_float
from ...primitives.local_histograms import equalize_tiles, tile_size
from ...primitives.lookup import LEVELS
from ...primitives.pixel_statistics import bin_numbers, histogram
from ...stages import Image, Replace, Step, transform
from .checking import check_grey_or_rgb, check_level, check_max_value, check_no_alpha
from .lowering import (
    BYTES,
    NEGLIGIBLE,
    TOP_LEVEL,
    as_vector,
    color_stage,
    curve_steps,
    on_bytes,
    sometimes,
    table_steps,
    white_of,
)

__all__ = ["auto_contrast", "clahe", "equalize", "random_auto_contrast", "random_equalize"]

Ignored: TypeAlias = int | Sequence[int] | None


@transform
def auto_contrast(
    image: Array,
    cutoff: float = 0.0,
    ignore: int | Sequence[int] | None = None,
    *,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """Stretch each channel so that it runs from black to white. A flat channel stays as it is.

    Args:
        cutoff: The percentage of pixels, below 50, to clip at each end.
        ignore: Values that do not count when the ends are found, on a scale where white is 255.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.auto_contrast(np.array([[100, 110, 150]], np.uint8))
    array([[  0,  51, 255]], dtype=uint8)
    """
    steps = _checked_auto_contrast(cutoff, ignore, max_value)
    return color_stage(lambda image: steps(image), keeps_pil=True)(image, key=key)


@transform
def random_auto_contrast(
    image: Array,
    cutoff: float = 0.0,
    ignore: int | Sequence[int] | None = None,
    prob: Varying = 0.5,
    *,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """With probability `prob`, do as `auto_contrast` does.

    >>> F.random_auto_contrast(np.array([[0, 100, 150]], np.uint8), ignore=0, prob=1.0, key=0)
    array([[  0,   0, 255]], dtype=uint8)
    """
    return sometimes(prob, _checked_auto_contrast(cutoff, ignore, max_value))(image, key=key)


def _checked_auto_contrast(
    cutoff: float, ignore: Ignored, max_value: float | None
) -> Callable[[Image], list[Step]]:
    if not 0 <= checks.number("cutoff", cutoff) < 50:
        raise ValueError(f"cutoff must be at least 0 and below 50, got {cutoff}")
    nothing = ignore is None or (checks.is_sequence(ignore) and np.size(ignore) == 0)
    ignored = () if nothing else checks.one_or_more("ignore", ignore, check_level)
    return partial(
        auto_contrast_steps, cutoff=float(cutoff), ignore=ignored, max_value=check_max_value(max_value)
    )


def auto_contrast_steps(
    image: Image, cutoff: float = 0.0, ignore: tuple[int, ...] = (), max_value: float | None = None
) -> list[Step]:
    doubt_layout(image.shape)
    pixels, white = image.pixels(), white_of(image, max_value)
    xp = namespace(pixels)
    x = pixels if image.dtype == "uint8" else as_float(pixels)
    if not (cutoff or ignore):
        *leading, height, width, channels = x.shape
        rows = xp.reshape(
            x, (*leading, height, width * channels)
        )  # Long rows vectorise; three channels do not.
        low, high = (
            end(xp.reshape(end(rows, axis=-2), (*leading, width, channels)), axis=-2)
            for end in (xp.min, xp.max)
        )
    else:
        find = _ends_by_counting if image.dtype == "uint8" else _ends_by_sorting
        low, high = find(x, cutoff, [level * white / TOP_LEVEL for level in ignore], white / TOP_LEVEL / 2)
    return curve_steps(image, _stretch, low, high, white)


def _stretch(x: Array, low: Array, high: Array, white: float) -> Array:
    xp = namespace(x)
    flat = high - low < NEGLIGIBLE
    stretched = (x - low) * (white / xp.where(flat, 1.0, high - low))
    return xp.where(flat, x, xp.minimum(xp.maximum(stretched, 0.0), float(white)))


def _counted(x: Array, ignored: list[float], within: float) -> Array:
    xp = namespace(x)
    counted = xp.ones_like(x, dtype=xp.bool)
    for value in ignored:
        counted = counted & (xp.abs(x - value) >= within)
    return counted


def _ends_by_counting(
    pixels: Array, cutoff: float, ignored: list[float], within: float
) -> tuple[Array, Array]:
    xp = namespace(pixels)
    counts = histogram(pixels) * beside(_counted(as_float(BYTES), ignored, within), pixels, xp.int32)
    up_to = xp.cumulative_sum(counts, axis=-1, dtype=xp.int32)
    total = up_to[..., -1:]
    dropped = _dropped(total, cutoff)
    return xp.count_nonzero(up_to <= dropped, axis=-1), xp.count_nonzero(up_to < total - dropped, axis=-1)


def _ends_by_sorting(x: Array, cutoff: float, ignored: list[float], within: float) -> tuple[Array, Array]:
    xp = namespace(x)
    *leading, height, width, channels = x.shape
    values = xp.matrix_transpose(xp.reshape(x, (*leading, height * width, channels)))
    counted = _counted(values, ignored, within)
    ordered = xp.sort(xp.where(counted, values, xp.inf), axis=-1, stable=False)
    total = cast(xp.count_nonzero(counted, axis=-1, keepdims=True), "int32")
    dropped = _dropped(total, cutoff)
    places = cast(xp.concat([dropped, xp.maximum(total - 1 - dropped, dropped)], axis=-1), "int64")
    ends = xp.where(total > 0, xp.take_along_axis(ordered, places, axis=-1), 0.0)
    return ends[..., 0], ends[..., 1]


def _dropped(total: Array, cutoff: float) -> Array:
    """`cutoff` percent of `total`, rounded down. A float quotient could land just under a whole number."""
    return cast(cast(total, "float64") * (cutoff / 100 * (1 + 2.0**-22)), "int32")


@transform
def equalize(
    image: Array, *, max_value: float | None = None, convention: str | None = None, key: KeyLike = None
) -> Array:
    """Map each channel so that its histogram becomes flat, by OpenCV's rule. A flat channel stays as it is.

    Dtypes other than uint8 are counted in 256 bins, between which the map is linear. Four channels are
    refused, since the last may be alpha.

    Args:
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.
        convention: "pillow" for the rule of Pillow and torchvision. It leaves out the brightest level's
            pixels, rather than the darkest's, and does nothing unless 255 others remain.

    >>> F.equalize(np.array([[10, 11, 12, 200]], np.uint8))
    array([[  0,  85, 170, 255]], dtype=uint8)
    """
    steps = _checked_equalize(max_value, convention)
    return color_stage(lambda image: steps(image), check=check_no_alpha, keeps_pil=True)(image, key=key)


@transform
def random_equalize(
    image: Array,
    prob: Varying = 0.5,
    *,
    max_value: float | None = None,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """With probability `prob`, do as `equalize` does.

    >>> F.random_equalize(np.array([[10, 11]], np.uint8), 1.0, key=0)
    array([[  0, 255]], dtype=uint8)
    """
    return sometimes(prob, _checked_equalize(max_value, convention), check_no_alpha)(image, key=key)


def _checked_equalize(max_value: float | None, convention: str | None) -> Callable[[Image], list[Step]]:
    like_pillow = checks.option("convention", convention, (None, "pillow")) is not None
    return partial(equalize_steps, max_value=check_max_value(max_value), like_pillow=like_pillow)


def equalize_steps(image: Image, max_value: float | None = None, like_pillow: bool = False) -> list[Step]:
    doubt_layout(image.shape)
    pixels, white = image.pixels(), white_of(image, max_value)
    xp, shares_of = namespace(pixels), _pillow_shares if like_pillow else _shares_below
    if image.dtype == "uint8":
        shares, flat = shares_of(pixels)
        tables = cast(xp.round(shares * min(white, TOP_LEVEL)), "uint8")
        return table_steps(image, xp.where(flat, beside(BYTES, pixels), tables))

    def levels_in(rows: slice) -> Array:
        levels = as_float(pixels[..., rows, :, :]) * (TOP_LEVEL / white)
        return xp.minimum(xp.maximum(levels, 0.0), float(TOP_LEVEL))

    def equalized(rows: slice) -> Array:
        x, levels = as_float(pixels[..., rows, :, :]), levels_in(rows)
        under = saturate(xp.minimum(xp.floor(levels), TOP_LEVEL - 1.0), "uint8")
        start, stop = (
            xp.reshape(xp.take(xp.reshape(shares, (-1,)), bin_numbers(under) + above), x.shape)
            for above in (0, 1)
        )
        mapped = (start + (stop - start) * (levels - as_float(under))) * white
        return saturate(xp.where(flat[..., None, None, :, 0], x, mapped), image.dtype)

    bins = in_blocks(lambda rows: saturate(levels_in(rows), "uint8"), pixels, pixels.shape, -3)
    shares, flat = shares_of(bins)
    return [Replace(contiguous(in_blocks(equalized, pixels, pixels.shape, -3)))]


def _shares_below(pixels: Array) -> tuple[Array, Array]:
    """Of the pixels above a channel's darkest level, the share up to each level; and whether it is flat."""
    xp = namespace(pixels)
    up_to = xp.cumulative_sum(histogram(pixels), axis=-1, dtype=xp.int32)
    total = up_to[..., -1:]
    darkest = xp.min(xp.where(up_to > 0, up_to, total), axis=-1, keepdims=True)
    rest = cast(total - darkest, "float32")
    return xp.maximum(cast(up_to - darkest, "float32"), 0.0) / xp.maximum(rest, 1.0), rest == 0


def _pillow_shares(pixels: Array) -> tuple[Array, Array]:
    """As `_shares_below`, of the pixels below a channel's brightest level, and in whole steps of them."""
    xp, counts = namespace(pixels), histogram(pixels)
    up_to = xp.cumulative_sum(counts, axis=-1, dtype=xp.int32)
    step = xp.max(xp.where(up_to < up_to[..., -1:], up_to, 0), axis=-1, keepdims=True) // TOP_LEVEL
    levels = xp.minimum((up_to - counts + step // 2) // xp.maximum(step, 1), TOP_LEVEL)
    return cast(levels, "float32") / TOP_LEVEL, step == 0


@transform
def clahe(
    image: Array,
    clip_limit: Varying = 4.0,
    tiles: Size = (8, 8),
    *,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """Equalize each tile of a grid within a limit, and blend the tiles' maps (CLAHE; Zuiderveld, 1994).

    It takes a grey image, or changes the lightness of an RGB image in Lab. Dtypes other than uint8 are
    rounded to 256 levels on the way.

    Args:
        clip_limit: The most that a level may count, as a multiple of the mean. It bounds the added contrast.
        tiles: (rows, columns), or one int for both.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.clahe(np.array([[10, 11, 12, 200]], np.uint8), tiles=1)
    array([[ 64, 128, 191, 255]], dtype=uint8)
    """
    grid, max_value = checks.size("tiles", tiles), check_max_value(max_value)

    def lower(image: Image, clip_limit: Drawn) -> list[Step]:
        limits.check_working_memory("the histograms of these tiles", 4 * LEVELS * math.prod(grid))
        area = math.prod(tile_size(image_size(image.shape), grid))
        most = draws.to_int(draws.clip(as_vector(draws.widened(clip_limit)) * area / LEVELS, 1, area))
        return on_bytes(image, max_value, lambda pixels: equalize_tiles(pixels, most, grid))

    clip_limit = varying.varying(checks.positive)("clip_limit", clip_limit)
    return color_stage(lower, check=check_grey_or_rgb, keeps_pil=True, clip_limit=clip_limit)(image, key=key)
