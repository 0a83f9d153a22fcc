"""Hand images to the compiled loops as a stack of frames, so that a batch is one call.

Integer results lie within one level of the portable ones for each rounding.
"""

from functools import lru_cache

import numpy as np

from ...._core.arrays import Array
from ...._core.enums import ConvertMode
from ....functional.primitives.color import CONVERSIONS
from ....functional.primitives.image_filters import mirrored, trimmed
from ....functional.primitives.lookup import LEVELS
from ...registry import register
from ..deferred import compiled_module
from ..frames import USUAL_DTYPES, read_only

# Each product of the blur in fixed point is rounded down, and with more taps that would show.
_MOST_FIXED_POINT_TAPS = 31
_mirrored = lru_cache(maxsize=256)(mirrored)


def _frames(images: Array) -> Array:
    """(frames, H, W * C)."""
    height, width, channels = images.shape[-3:]
    return read_only(images, -1, height, width * channels)


@register("lookup", "numpy", requires=["numba"], extra="cpu")
def lookup(images: Array, table: Array, out: Array | None = None) -> Array:
    if out is None or not out.flags.c_contiguous:
        out = np.empty(images.shape, np.uint8)
    compiled_module("color.tables").look_up(images.ravel(), table.ravel(), table.shape[-2], out.ravel())
    return out


@register("line_tables", "numpy", requires=["numba"], extra="cpu")
def line_tables(lines: Array, white: float) -> Array:
    tables = np.empty((*lines.shape[:-1], LEVELS), np.uint8)
    compiled_module("color.tables").draw_lines(lines.ravel(), float(white), tables.ravel())
    return tables


@register("histogram", "numpy", requires=["numba"], extra="cpu")
def histogram(images: Array) -> Array:
    height, width, channels = images.shape[-3:]
    counts = np.zeros((*images.shape[:-3], channels, LEVELS), np.int32)
    compiled_module("color.tables").count(
        read_only(images, -1, height * width * channels), counts.reshape(-1, channels, LEVELS)
    )
    return counts


@register("channel_means", "numpy", requires=["numba"], extra="cpu")
def channel_means(images: Array) -> Array:
    if images.dtype != np.uint8:
        return NotImplemented
    channels = images.shape[-1]
    means = np.empty((*images.shape[:-3], channels), np.float32)
    compiled_module("color.tables").average(_frames(images), means.reshape(-1, channels))
    return means


@register("adjust_colors", "numpy", requires=["numba"], extra="cpu")
def adjust_colors(images: Array, kinds: tuple[int, ...], factors: Array, order: Array) -> Array:
    if images.dtype not in USUAL_DTYPES or images.shape[-1] != 3:
        return NotImplemented
    frames = read_only(images, -1, images.shape[-3] * images.shape[-2] * 3)
    out = np.empty(frames.shape, images.dtype)
    compiled_module("color.adjusting").adjust(
        frames, np.array(kinds), factors.astype(np.float32), order.astype(np.int32), out
    )
    return out.reshape(images.shape)


@register("shift_colors", "numpy", requires=["numba"], extra="cpu")
def shift_colors(images: Array, changes: Array, white: float) -> Array:
    if images.dtype not in USUAL_DTYPES or not images.size:
        return NotImplemented
    samples, out = read_only(images, len(changes), -1), np.empty(images.shape, images.dtype)
    compiled_module("color.adjusting").shift(
        samples, changes.astype(np.float32), np.float32(white), out.reshape(samples.shape)
    )
    return out


@register("reorder_channels", "numpy", requires=["numba"], extra="cpu")
def reorder_channels(images: Array, orders: Array) -> Array:
    if images.dtype not in USUAL_DTYPES or images.shape[-1] != 3 or not images.size:
        return NotImplemented
    samples, out = read_only(images, len(orders), -1), np.empty(images.shape, images.dtype)
    compiled_module("color.adjusting").reorder(samples, orders.astype(np.int32), out.reshape(samples.shape))
    return out


@register("convert_color", "numpy", requires=["cv2"], extra="cpu")
def convert_color(images: Array, mode: ConvertMode) -> Array:
    import cv2

    (swaps, count), (width, channels) = CONVERSIONS[mode], images.shape[-2:]
    if images.dtype not in USUAL_DTYPES or not images.size or (count == channels and not swaps):
        return NotImplemented
    # The modes have OpenCV's numbers. All frames go as one tall image.
    return cv2.cvtColor(images.reshape(-1, width, channels), mode).reshape(*images.shape[:-1], count)


@register("convert_color", "numpy", requires=["numba"], extra="cpu")
def rgb_to_grey(images: Array, mode: ConvertMode) -> Array:
    if mode is not ConvertMode.COLOR_RGB2GRAY or images.dtype not in USUAL_DTYPES or images.shape[-1] != 3:
        return NotImplemented
    out = np.empty((*images.shape[:-1], 1), images.dtype)
    compiled_module("color.adjusting").to_grey(read_only(images, -1), out.reshape(-1))
    return out


@register("sharpen", "numpy", requires=["numba"], extra="cpu")
def sharpen(images: Array, factors: Array) -> Array:
    if images.dtype not in USUAL_DTYPES or min(images.shape[-3:-1]) < 3:
        return NotImplemented
    frames = _frames(images)
    out = np.empty(frames.shape, images.dtype)
    compiled_module("color.sharpening").sharpen(frames, images.shape[-1], factors.astype(np.float32), out)
    return out.reshape(images.shape)


@register("blur", "numpy", requires=["numba"], extra="cpu")
def blur(images: Array, down: Array, across: Array) -> Array:
    if images.dtype not in USUAL_DTYPES:
        return NotImplemented
    out = np.empty(images.shape, images.dtype)
    _blur_into(out, images, down, across)
    return out


@register("blur_samples", "numpy", requires=["numba"], extra="cpu")
def blur_samples(images: Array, down: Array, across: Array) -> Array:
    if images.dtype not in USUAL_DTYPES:
        return NotImplemented
    if len(down) == len(across) == 1:
        return blur(images, trimmed(down[0]), trimmed(across[0]))
    out = np.empty(images.shape, images.dtype)
    for i in range(len(images)):
        _blur_into(out[i], images[i], trimmed(down[i % len(down)]), trimmed(across[i % len(across)]))
    return out


@register("sum_neighbours", "numpy", requires=["numba"], extra="cpu")
def sum_neighbours(
    images: Array, down: Array, across: Array, weights: Array, reach: int, white: float | None
) -> Array:
    if images.dtype not in USUAL_DTYPES or not images.size:
        return NotImplemented
    frames, (height, width, channels) = _frames(images), images.shape[-3:]
    out, ends = np.empty(frames.shape, images.dtype), (-np.inf, np.inf) if white is None else (0, white)
    taps = down.astype(np.int32), across.astype(np.int32), weights.astype(np.float32)
    sources = _mirrored(height, reach), _mirrored(width, reach)
    compiled_module("color.neighbours").sum_neighbours(
        frames, channels, *sources, *taps, *map(np.float32, ends), out
    )
    return out.reshape(images.shape)


def _blur_into(out: Array, images: Array, down: Array, across: Array) -> None:
    frames, (height, width, _) = _frames(images), images.shape[-3:]
    fixed = images.dtype == np.uint8 and max(len(down), len(across)) <= _MOST_FIXED_POINT_TAPS
    rows, down = _taps(height, down.tobytes(), fixed)
    columns, across = _taps(width, across.tobytes(), fixed)
    compiled_module("color.blurring").blur(
        frames, images.shape[-1], rows, down, columns, across, out.reshape(frames.shape)
    )


@lru_cache(maxsize=256)
def _taps(length: int, weights: bytes, fixed: bool) -> tuple[Array, Array]:
    """The source of each position of the padded axis, and the weights from the centre outwards."""
    whole = np.frombuffer(weights)
    half = whole[len(whole) // 2 :]
    stored = (
        np.minimum(np.rint(half * 2**16), 2**16 - 1).astype(np.uint16) if fixed else half.astype(np.float32)
    )
    return mirrored(length, len(half) - 1), stored
