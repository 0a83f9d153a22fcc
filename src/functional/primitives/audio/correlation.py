"""Compare frames with what follows them."""

from ...._core.arrays import Array, device_of, namespace
from ...._core.dispatch import primitive
from ..control import Arrays, map_samples


@primitive
def lag_products(frames: Array, size: int) -> Array:
    """The dot product of the first `size` samples of (rows, frames, samples) with each later `size`.

    The last axis of the result holds the lags from 1 on. A transform would be quicker, but its rounding
    errors would swamp the products of quiet passages.
    """
    xp = namespace(frames)
    by_time = xp.permute_dims(frames, (2, 0, 1))
    head = xp.arange(size, device=device_of(frames))

    def product(lag: Array) -> Arrays:
        return (xp.sum(by_time[:size, ...] * xp.take(by_time, head + lag, axis=0), axis=0),)

    [products] = map_samples(xp.arange(1, frames.shape[-1] - size + 1, device=device_of(frames)), (), product)
    return xp.permute_dims(products, (1, 2, 0))
