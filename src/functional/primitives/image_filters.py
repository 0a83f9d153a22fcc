"""Replace each pixel by a weighted sum of its neighbours, or by their median."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Array, beside, fresh_copy, namespace, take
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, item_size, name_of, saturate, working_float
from .color import as_float, by_sample, clamp
from .resample import gather, sum_taps

SMOOTHING_TOTAL = 13  # The smoothed image weighs a pixel by 5 and its eight neighbours by 1.
_NEGLIGIBLE_WEIGHT = 2.0**-60


@primitive
def blur(images: Array, down: NDArray[np.float64], across: NDArray[np.float64]) -> Array:
    """Filter `images` of shape (..., H, W, C) along both axes, mirrored about their outermost pixels.

    Each vector of weights is on the host, of odd length, symmetric and not negative, and sums to 1.
    """
    dtype = name_of(images.dtype)
    for axis, weights in ((-3, down), (-2, across)):
        length = images.shape[axis]
        indices = mirrored(length, len(weights) // 2)[np.arange(len(weights))[:, None] + np.arange(length)]
        repeated = beside(np.repeat(weights[:, None], length, axis=1), images)
        images = sum_taps(images, beside(indices, images), cast(repeated, working_float(dtype)), axis)
    return fresh_copy(saturate(images, dtype))


@primitive
def blur_samples(images: Array, down: Array, across: Array) -> Array:
    """`blur` with one row of weights, or one for each entry of the first axis. They may be on the host."""
    x = as_float(images)
    for axis, weights in ((-3, down), (-2, across)):
        length, taps, rest = x.shape[axis], weights.shape[1], [slice(None)] * (-1 - axis)
        padded, weights = take(x, mirrored(length, taps // 2), axis), beside(weights, x, x.dtype)
        x = sum(padded[..., t : t + length, *rest] * by_sample(weights[:, t], x) for t in range(taps))
    return fresh_copy(saturate(x, name_of(images.dtype)))


@primitive
def box_filter(images: Array, sizes: Array, reach: int) -> Array:
    """`blur_samples` with the mean of a square, whose odd side in `sizes` is at most `2 * reach + 1`."""
    weights = (beside(2 * abs(np.arange(-reach, reach + 1)), sizes) < sizes[:, None]) / sizes[:, None]
    return blur_samples(images, weights, weights)


def trimmed(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Without the tails that no float can feel, whose products would be subnormal and slow."""
    return weights[weights > _NEGLIGIBLE_WEIGHT]


def mirrored(length: int, margin: int) -> NDArray[np.intp]:
    """The source of each position from `-margin` to `length + margin`."""
    period = max(2 * (length - 1), 1)
    positions = np.arange(-margin, length + margin) % period
    return np.minimum(positions, period - positions)


@primitive
def sharpen(images: Array, factors: Array) -> Array:
    """`factor * images + (1 - factor) * smoothed`, for (..., H, W, C). The outermost pixels stay.

    `factors` holds one float, or one for each entry of the first axis. It may be on the host.
    """
    if min(images.shape[-3:-1]) < 3:
        return fresh_copy(images)
    xp, x = namespace(images), as_float(images)
    columns = x[..., :-2, :, :] + x[..., 1:-1, :, :] + x[..., 2:, :, :]
    box = columns[..., :-2, :] + columns[..., 1:-1, :] + columns[..., 2:, :]
    centre = x[..., 1:-1, 1:-1, :]
    gain = (by_sample(factors, x, x.dtype) - 1) * (1 / SMOOTHING_TOTAL)
    inner = saturate(centre + (9 * centre - box) * gain, name_of(images.dtype))
    middle = xp.concat([images[..., 1:-1, :1, :], inner, images[..., 1:-1, -1:, :]], axis=-2)
    return fresh_copy(xp.concat([images[..., :1, :, :], middle, images[..., -1:, :, :]], axis=-3))


@primitive
def sum_neighbours(
    images: Array, down: Array, across: Array, weights: Array, reach: int, white: float | None
) -> Array:
    """Weigh the pixels at some offsets from each, in `images` mirrored about their outermost pixels.

    The int32 offsets, which are within `reach`, and the `weights` have a column for each neighbour. Each has
    one row, or one for each entry of the first axis, and may be on the host. Given `white`, the result is
    clipped from 0 to that.
    """
    x, size = as_float(images), images.shape[-3:-1]
    padded = take(take(x, mirrored(size[0], reach), -3), mirrored(size[1], reach), -2)

    def neighbours(tap: int) -> Array:
        moved = padded
        for axis, offsets, length in zip((-3, -2), (down, across), size, strict=True):
            if isinstance(offsets, np.ndarray) and len(offsets) == 1:
                start = reach + int(offsets[0, tap])
                moved = moved[..., start : start + length, *[slice(None)] * (-1 - axis)]
            else:
                indices = offsets[:, tap, None] + beside(np.arange(reach, reach + length), offsets)
                moved = gather(moved, indices[0] if len(offsets) == 1 else indices, axis)
        return moved

    total = sum(neighbours(t) * by_sample(weights[:, t], x, x.dtype) for t in range(weights.shape[1]))
    return fresh_copy(saturate(total if white is None else clamp(total, white), name_of(images.dtype)))


@primitive
def median_filter(images: Array, sizes: Array, possible: tuple[int, ...]) -> Array:
    """The median of each channel in a square around each pixel. The outermost pixels repeat beyond the edge.

    `sizes` holds the square's odd side, once or for each entry of the first axis, and may be on the host.
    Each is among those `possible`.
    """
    due = sorted(set(sizes.tolist())) if isinstance(sizes, np.ndarray) and sizes.size else possible
    result = _medians(images, due[0])
    for size in due[1:]:
        result = namespace(images).where(by_sample(sizes == size, images), _medians(images, size), result)
    return fresh_copy(result)


def _medians(images: Array, size: int) -> Array:
    xp, dtype, (height, width) = namespace(images), name_of(images.dtype), images.shape[-3:-1]
    padded, middle = images, size * size // 2
    for axis, length in ((-3, height), (-2, width)):
        padded = take(padded, np.clip(np.arange(length + size - 1) - size // 2, 0, length - 1), axis)
    views = [padded[..., i : i + height, j : j + width, :] for i, j in product(range(size), repeat=2)]
    if dtype not in ("uint8", "uint16"):
        return xp.sort(xp.stack(views, axis=-1), axis=-1, stable=False)[..., middle]
    # Settling one bit at a time needs no copy for each neighbour, and is far quicker than sorting.
    median, counter = xp.zeros_like(images), "uint8" if len(views) < 256 else "int32"
    for bit in reversed(range(8 * item_size(dtype))):
        trial = median | (1 << bit)
        darker: Array = sum(cast(view < trial, counter) for view in views)
        median = xp.where(darker <= middle, trial, median)
    return median
