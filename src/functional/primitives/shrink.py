"""Resize by a factor that may differ between the samples of a batch, into room for the largest result."""

import math

import numpy as np

from ..._core.arrays import Array, beside, fresh_copy, namespace
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, name_of, saturate, working_float
from ..._core.enums import Inter
from .resample import gather, sum_taps
from .taps import keys_cubic


@primitive
def shrink(images: Array, scales: Array, least: float, room: tuple[int, int], interpolation: Inter) -> Array:
    """Resize `images` of shape (..., H, W, C) so that a pixel stands for exactly `1 / scale` of theirs.

    The result has the size `room`. In it, a sample fills its own sides times its scale, rounded, from the top
    left; the rest may hold anything finite. `scales` lie from `least` to 1. There is one, or one for each
    entry of the first axis, and they may be on the host.
    """
    dtype, steps = name_of(images.dtype), 1 / (scales[0] if scales.shape == (1,) else scales[:, None, None])
    for axis, count in zip((-3, -2), room, strict=True):
        indices, weights = _taps(steps, count, images.shape[axis], least, interpolation)
        if weights is None:
            images = gather(images, indices[..., 0, :], axis)
        else:
            weights = cast(beside(weights, images), working_float(dtype))
            images = sum_taps(images, beside(indices, images), weights, axis)
    return fresh_copy(images if interpolation is Inter.NEAREST else saturate(images, dtype))


def _taps(step: Array, count: int, length: int, least: float, interpolation: Inter) -> tuple[Array, Array]:
    """Laid out as in `Taps`, for `count` results from `length` pixels."""
    xp = namespace(step)
    start = beside(np.arange(count)[None, :], step, step.dtype) * step

    def run(first: Array, taps: int) -> Array:
        return first + beside(np.arange(taps)[:, None], step, step.dtype)

    if interpolation is Inter.NEAREST:
        places, weights = xp.floor(start), None
    elif interpolation is Inter.AREA:
        start = xp.minimum(start, length - 2.0**-10)
        stop, places = (
            xp.minimum(start + step, length),
            run(xp.floor(start), min(math.ceil(1 / least), length) + 1),
        )
        shared = xp.maximum(xp.minimum(stop, places + 1) - xp.maximum(start, places), 0.0)
        weights = shared / xp.maximum(stop - start, 2.0**-10)
    else:
        centre, radius = start + (step - 1) / 2, 1 if interpolation is Inter.BILINEAR else 2
        places = run(xp.floor(centre) + (1 - radius), 2 * radius)
        distance = xp.abs(places - centre)
        weights = 1 - distance if radius == 1 else keys_cubic(xp, distance, -0.75)
    return cast(xp.minimum(xp.maximum(places, 0), length - 1), "int32"), weights
