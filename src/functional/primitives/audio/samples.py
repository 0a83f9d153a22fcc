"""Pad, cut up, limit and regroup samples along the last axis."""

import numpy as np

from ...._core import limits
from ...._core.arrays import Array, beside, device_of, namespace, take
from ...._core.dispatch import primitive
from ...._core.dtypes import cast, item_size, name_of
from ...._core.enums import BorderType


def zeros_beside(x: Array, length: int) -> Array:
    """Zeros like `x`, but for the `length` of the last axis."""
    return namespace(x).zeros((*x.shape[:-1], length), dtype=x.dtype, device=device_of(x))


def check_length(x: Array, *last_axes: int) -> None:
    """Refuse to make an array like `x`, with `last_axes` in place of its last, if that is too large."""
    limits.check_output((*x.shape[:-1], *last_axes), item_size(name_of(x.dtype)))


def pad_time(x: Array, before: int, after: int, mode: BorderType = BorderType.CONSTANT) -> Array:
    """Lengthen the last axis, which must not be empty unless the padding is zeros."""
    if before == after == 0:
        return x
    length = x.shape[-1]
    check_length(x, before + length + after)
    if mode is BorderType.CONSTANT:
        head, tail = zeros_beside(x, before), zeros_beside(x, after)
    else:
        head, tail = (
            take(x, folded(np.arange(start, start + count), length, mode), -1)
            for start, count in ((-before, before), (length, after))
        )
    return namespace(x).concat([head, x, tail], axis=-1)


def folded(positions: Array, length: int, mode: BorderType) -> Array:
    if mode is BorderType.EDGE or length == 1:
        return np.minimum(np.maximum(positions, 0), length - 1)
    repeats_edge = mode is BorderType.SYMMETRIC
    period = 2 * (length - 1 + repeats_edge)
    positions = positions % period
    return np.minimum(positions, period - repeats_edge - positions)


def excerpt(x: Array, start: int, stop: int) -> Array:
    """The samples from `start` to `stop`, with zeros where those lie outside the last axis."""
    length = x.shape[-1]
    if start >= length or stop <= 0:
        check_length(x, stop - start)
        return zeros_beside(x, stop - start)
    return pad_time(x[..., max(start, 0) : min(stop, length)], max(-start, 0), max(stop - length, 0))


@primitive
def segments(rows: Array, starts: range | Array, length: int) -> Array:
    """The `length` samples from each of the host's `starts`, as (rows, starts, length). It may be a view."""
    xp = namespace(rows)
    indices = beside(np.asarray(starts), rows)[:, None] + xp.arange(length, device=device_of(rows))
    taken = xp.take(rows, xp.reshape(indices, (len(starts) * length,)), axis=-1)
    return xp.reshape(taken, (rows.shape[0], len(starts), length))


def frames_of(rows: Array, length: int, hop: int) -> Array:
    """Every whole frame, as (rows, frames, length)."""
    return segments(rows, range(0, rows.shape[-1] - length + 1, hop), length)


@primitive
def clip_samples(x: Array, scale: float = 1.0, shift: float = 0.0) -> Array:
    """`x * scale + shift`, limited to [-1, 1]."""
    xp = namespace(x)
    scaled = x if scale == 1 else x * scale
    return xp.minimum(xp.maximum(scaled + shift if shift else scaled, -1.0), 1.0)


def as_complex(real: Array) -> Array:
    return cast(real, "complex128" if name_of(real.dtype) == "float64" else "complex64")


@primitive
def from_pairs(pairs: Array) -> Array:
    """Complex numbers from a last axis of (real, imaginary). It may be a view."""
    return as_complex(pairs[..., 0]) + 1j * as_complex(pairs[..., 1])


@primitive
def to_pairs(numbers: Array) -> Array:
    """The inverse of `from_pairs`, contiguous. It may be a view."""
    xp = namespace(numbers)
    return xp.stack([xp.real(numbers), xp.imag(numbers)], axis=-1)


@primitive
def energies(rows: Array) -> Array:
    """The sum of the squares of each row, as a column."""
    return namespace(rows).sum(rows * rows, axis=-1, keepdims=True)


@primitive
def peaks(rows: Array) -> Array:
    """The largest magnitude in each row, which is not empty, as a column."""
    xp = namespace(rows)
    return xp.maximum(xp.max(rows, axis=-1, keepdims=True), -xp.min(rows, axis=-1, keepdims=True))


@primitive
def less_previous(x: Array, factor: Array) -> Array:
    """Each sample less `factor` times the one before, which is a number or broadcasts against `x`."""
    return x - factor * excerpt(x, -1, x.shape[-1] - 1)


@primitive
def add_scaled(x: Array, added: Array, scale: Array) -> Array:
    """`x + added * scale`, with one scale for all or for each of the first axis. It may write to `added`."""
    return added * scale + x
