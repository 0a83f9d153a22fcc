"""Replace each pixel by a weighted sum of its neighbours."""

import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Array, beside, fresh_copy, namespace, take
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, name_of, saturate, working_float
from .color import as_float, by_sample
from .resample import sum_taps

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
