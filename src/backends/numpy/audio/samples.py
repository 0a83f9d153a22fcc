"""Views in place of copies, and work in place or in blocks."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ...._core.arrays import Array
from ....functional.primitives.audio.polyphase import Sinc, bands_of, resample_periods
from ...registry import register
from .blocks import blocks


@register("segments", "numpy")
def segments(rows: Array, starts: range | Array, length: int) -> Array:
    shape = (len(rows), rows.shape[1] - length + 1, length)
    every = as_strided(rows, shape, (*rows.strides, rows.strides[1]), writeable=False)
    return (
        every[:, starts.start : starts.stop : starts.step] if isinstance(starts, range) else every[:, starts]
    )


@register("clip_samples", "numpy")
def clip_samples(x: Array) -> Array:
    return x.clip(-1, 1, out=x if x.ndim else None)


@register("from_pairs", "numpy")
def from_pairs(pairs: Array) -> Array:
    if pairs.strides[-1] != pairs.itemsize or not pairs.dtype.isnative:
        pairs = pairs.astype(pairs.dtype.name, order="C")
    return pairs.view(np.result_type(pairs, 1j))[..., 0]


@register("to_pairs", "numpy")
def to_pairs(numbers: Array) -> Array:
    return np.ascontiguousarray(numbers)[..., None].view(numbers.real.dtype)


@register("magnitude", "numpy")
def magnitude(numbers: Array, power: float) -> Array:
    lengths = np.abs(numbers)
    if power != 1:
        lengths **= power
    return lengths


@register("lag_products", "numpy")
def lag_products(frames: Array, size: int) -> Array:
    later = np.lib.stride_tricks.sliding_window_view(frames[..., 1:], size, axis=-1)
    return np.vecdot(frames[..., None, :size], later)


@register("polyphase", "numpy")
def polyphase(rows: Array, sinc: Sinc, length: int) -> Array:
    bands = bands_of(sinc, rows.dtype.name)
    out = np.empty((len(rows), length), rows.dtype)
    for some, periods in blocks(len(rows), -(-length // bands.up), max(bands.up, bands.down // 2)):
        target = out[some, periods.start * bands.up : periods.stop * bands.up]
        outputs = resample_periods(rows[some], bands, periods.start, periods.stop - periods.start)
        target[...] = outputs[:, : target.shape[1]]
    return out
