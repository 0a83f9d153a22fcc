"""Views in place of copies, and single passes in place of several."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ...._core import memory
from ...._core.arrays import Array
from ...._core.keys import Key
from ....functional.primitives.audio.constants import Constant
from ...registry import register
from ..deferred import compiled_module
from .blocks import read_only
from .padded import each_clip, fill_with_repeats

_LOOPS = "audio.sample_loops"
_SAMPLES_IN_A_SUM = 2**18


@register("segments", "numpy")
def segments(rows: Array, starts: range | Array, length: int) -> Array:
    shape = (len(rows), rows.shape[1] - length + 1, length)
    every = as_strided(rows, shape, (*rows.strides, rows.strides[1]), writeable=False)
    return (
        every[:, starts.start : starts.stop : starts.step] if isinstance(starts, range) else every[:, starts]
    )


@register("clip_samples", "numpy", requires=["numba"], extra="cpu")
def clip_samples(x: Array, scale: float = 1.0, shift: float = 0.0) -> Array:
    out, number = np.empty(x.shape, x.dtype), x.dtype.type
    compiled_module(_LOOPS).scale_and_clip(
        read_only(x).reshape(-1), number(scale), number(shift), number(1), out.reshape(-1)
    )
    return out


@register("round_with_noise", "numpy", requires=["numba"], extra="cpu")
def round_with_noise(rows: Array, key: Key, table: Constant, steps: int) -> Array:
    out, number = np.empty(rows.shape, rows.dtype), rows.dtype.type
    keys = np.array(key, np.uint32).reshape(2, -1)
    compiled_module(_LOOPS).round_with_noise(
        read_only(rows), keys, table.like(rows), number(_spacing(table)), number(steps), out
    )
    return out


@lru_cache(maxsize=8)
def _spacing(table: Constant) -> float:
    """The step whose multiples give the table to the bit in float32, or else 0."""
    lowest, second = table.values[:2].astype(np.float32)
    ramp = lowest + np.arange(len(table.values), dtype=np.float32) * (second - lowest)
    return float(second - lowest) if np.array_equal(ramp, table.values) else 0.0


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


@register("table_noise", "numpy", requires=["numba"], extra="cpu")
def table_noise(rows: Array, keys: Key, table: Constant, count: int, lengths: Array | None) -> Array:
    out = memory.empty((len(rows), count), rows.dtype)
    counts = np.full(len(rows), count) if lengths is None else lengths.ravel().astype(int)
    compiled_module(_LOOPS).table_noise(np.array(keys, np.uint32), table.like(rows), counts, out)
    return out


@register("looped", "numpy")
def looped(sounds: Array, firsts: Array, sizes: Array, offsets: Array, count: int) -> Array:
    out = memory.empty((len(firsts), count), sounds.dtype)
    for i, first, size, offset in each_clip(firsts, sizes, offsets):
        fill_with_repeats(out[i], sounds[first : first + size], offset)
    return out


@register("energies", "numpy")
def energies(rows: Array) -> Array:
    """By BLAS, in pieces, since its long sums drift."""
    if rows.shape[1] <= _SAMPLES_IN_A_SUM:
        return np.vecdot(rows, rows)[:, None]
    middle = rows.shape[1] // 2
    return energies(rows[:, :middle]) + energies(rows[:, middle:])


@register("less_previous", "numpy")
def less_previous(x: Array, factor: Array) -> Array:
    out = memory.empty(x.shape, x.dtype)
    out[..., :1] = 0
    np.multiply(x[..., :-1], factor, out=out[..., 1:])
    return np.subtract(x, out, out=out)


@register("add_scaled", "numpy", requires=["numba"], extra="cpu")
def add_scaled(x: Array, added: Array, scale: Array) -> Array:
    if x.shape != added.shape or not (added.flags.c_contiguous and added.flags.writeable):
        return NotImplemented
    scales = np.asarray(scale, x.dtype).ravel()
    shape = len(scales), x.size // max(len(scales), 1)
    compiled_module(_LOOPS).add_scaled(read_only(x).reshape(shape), scales, added.reshape(shape))
    return added


@register("standardized", "numpy", requires=["numba"], extra="cpu")
def standardized(x: Array, axes: list[int], least: float, lengths: Array | None, time_axis: int) -> Array:
    if axes != [x.ndim - 1]:
        return NotImplemented
    out, shape = memory.empty(x.shape, np.float32), (-1, x.shape[-1])
    counts = np.empty((*x.shape[:-1], 1), int)
    counts[...] = x.shape[-1] if lengths is None else lengths
    compiled_module(_LOOPS).standardize_rows(
        read_only(x).reshape(shape), counts.ravel(), least, out.reshape(shape)
    )
    return out
