"""Clips that share an array, each with a length of its own.

`lengths` holds an int32 for each entry of the first axis, or one for the whole array. Its shape is free.
"""

import math
from typing import TypeAlias

from ...._core.arrays import Array, device_of, namespace
from ...._core.dispatch import primitive
from ...._core.dtypes import cast
from ...._core.enums import BorderType
from .samples import check_length, excerpt, pad_time

# The starts and the widths, with each clip's along the last axis, and laid out as `along_first` does.
Spans: TypeAlias = tuple[Array, Array]


def along_first(values: Array, x: Array) -> Array:
    """`values`, shaped to broadcast against `x`."""
    return namespace(values).reshape(values, (math.prod(values.shape), *[1] * (x.ndim - 1)))


def times(x: Array, count: int | None = None) -> Array:
    """The int32 indices of the last axis of `x`, or the first `count`."""
    xp = namespace(x)
    return xp.arange(x.shape[-1] if count is None else count, dtype=xp.int32, device=device_of(x))


def within(x: Array, lengths: Array, axis: int = -1) -> Array:
    """Whether each entry is part of its clip, ready to broadcast against `x`. `axis` counts from the end."""
    steps = namespace(x).reshape(times(x, x.shape[axis]), (x.shape[axis], *[1] * (-1 - axis)))
    return steps < along_first(lengths, x)


@primitive
def zero_beyond(x: Array, lengths: Array | None, axis: int = -1) -> Array:
    """`x` with zeros past the lengths, if there are any. It may be `x` itself."""
    xp = namespace(x)
    if lengths is None:
        return x
    return xp.where(within(x, lengths, axis), x, xp.zeros((), dtype=x.dtype, device=device_of(x)))


@primitive
def at_times(x: Array, indices: Array) -> Array:
    """The entries of the last axis at `indices`, which are in range and laid out as `along_first` does."""
    xp = namespace(x)
    spread = xp.broadcast_to(cast(indices, "int64"), (*x.shape[:-1], indices.shape[-1]))
    return xp.take_along_axis(x, spread, axis=-1)


@primitive
def read_from(x: Array, starts: Array, count: int, lengths: Array, repeat: bool) -> Array:
    """`count` samples of each clip from its start on. Outside the clip it is silent, or it repeats."""
    xp, lengths = namespace(x), along_first(lengths, x)
    if x.shape[-1] == 0:
        return excerpt(x, 0, count)
    positions = times(x, count) + along_first(starts, x)
    wrapped = positions % xp.maximum(lengths, 1)
    return xp.where(
        lengths > 0 if repeat else (positions >= 0) & (positions < lengths), at_times(x, wrapped), 0.0
    )


@primitive
def pad_clips(x: Array, lengths: Array | None, before: int, after: int, mode: BorderType) -> Array:
    """`pad_time` at the ends of each clip, whose padding is zeros. What follows its `after` is arbitrary."""
    if lengths is None or mode is BorderType.CONSTANT or before == after == 0:
        return pad_time(x, before, after, mode)
    xp, lengths = namespace(x), along_first(lengths, x)
    check_length(x, before + x.shape[-1] + after)
    positions, last = times(x, before + x.shape[-1] + after) - before, xp.maximum(lengths - 1, 0)
    if mode is not BorderType.EDGE:
        repeats_edge = int(mode is BorderType.SYMMETRIC)
        period = xp.maximum(2 * (last + repeats_edge), 1)
        positions = xp.minimum(positions % period, period - repeats_edge - positions % period)
    return at_times(x, xp.minimum(xp.maximum(positions, 0), last))


@primitive
def fill_spans(x: Array, bands: Spans, stretches: Spans, fill: Array, lengths: Array) -> Array:
    """(..., freq, time) with `fill` in spans of either axis. What follows a clip is arbitrary."""
    xp = namespace(x)

    def covered(size: int, starts: Array, widths: Array) -> Array:
        offsets = times(x, size) - starts[..., None]
        return xp.any((offsets >= 0) & (offsets < widths[..., None]), axis=-2)

    return xp.where(covered(x.shape[-2], *bands).mT | covered(x.shape[-1], *stretches), fill, x)


def scaled_up(lengths: Array, numerator: Array, denominator: Array) -> Array:
    """`ceil(lengths * numerator / denominator)` exactly, though the product may not fit int32."""
    if isinstance(lengths, int) and isinstance(numerator, int) and isinstance(denominator, int):
        return -(-lengths * numerator // denominator)
    top, bottom = (n if isinstance(n, int) else cast(n, "float32") for n in (numerator, denominator))
    near = cast(cast(lengths, "float32") * (top / bottom), "int32")
    # The products wrap around, but their difference is small.
    return near - (near * denominator - lengths * numerator) // denominator
