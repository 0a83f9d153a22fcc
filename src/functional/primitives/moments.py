"""Centre and scale by an array's own statistics."""

from ..._core.arrays import Array, namespace
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, native_dtype
from .audio.padded import zero_beyond


@primitive
def standardized(x: Array, axes: list[int], least: float, lengths: Array | None, time_axis: int) -> Array:
    """Floats that are not empty, with a mean of 0 and a variance of 1 over `axes`, as float32.

    A variance counts as `least` or more. With `lengths`, which broadcast, `time_axis` is among the axes.
    """
    xp = namespace(x)
    dilution = 1 if lengths is None else x.shape[time_axis] / xp.astype(xp.maximum(lengths, 1), x.dtype)
    # From the first value, a constant is exactly zero, and a large offset costs no digits.
    x = zero_beyond(x - x[tuple(slice(1 if a in axes else None) for a in range(x.ndim))], lengths, time_axis)
    x = zero_beyond(x - _mean(x, axes) * dilution, lengths, time_axis)
    return cast(xp.asarray(x / xp.sqrt(xp.maximum(_mean(x * x, axes) * dilution, least))), "float32")


def _mean(x: Array, axes: list[int]) -> Array:
    """One axis at a time, and in the widest float on offer, as a long float32 sum drifts."""
    xp, total = namespace(x), x
    for axis in axes:
        total = xp.sum(total, axis=axis, keepdims=True, dtype=native_dtype(x, "float64")) / x.shape[axis]
    return xp.astype(total, x.dtype)
