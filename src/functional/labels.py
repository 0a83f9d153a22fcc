"""Turn labels into the arrays that a loss takes."""

import math

import numpy as np

from .._core import checks, draws, limits, varying
from .._core.arrays import Array, device_of, is_readable, namespace
from .._core.draws import Drawn
from .._core.dtypes import (
    FLOATS,
    INTEGERS,
    REALS,
    DTypeLike,
    cast,
    dtype_name,
    item_size,
    name_of,
    parse_dtype,
    saturate,
    working_float,
)
from .._core.keys import KeyLike
from .._core.varying import Varying, is_fixed
from .stages import PerSample, transform
from .stages.action import Action
from .stages.base import ValueStage

__all__ = ["one_hot", "range_mask"]


@transform
def one_hot(
    labels: Array,
    num_classes: int,
    smoothing_rate: Varying = 0.0,
    *,
    dtype: DTypeLike = None,
    key: KeyLike = None,
) -> Array:
    """Encode integer labels along a new last axis. A column of shape (N, 1) gives (N, num_classes).

    A label outside `range(num_classes)` is an error on the host. On a device or under `jit` it gives a
    row in which no class is hot.

    Args:
        smoothing_rate: Above 0, the result is `(1 - rate) * one_hot + rate / num_classes`, in the widest
            float. At 0 it has the labels' dtype.

    >>> F.one_hot(np.array([2, 0]), 3)
    array([[0, 0, 1],
           [1, 0, 0]])
    """
    classes = checks.count("num_classes", num_classes)
    rate = varying.probability("smoothing_rate", smoothing_rate)
    smooths = not is_fixed(rate) or rate > 0
    wanted = None if dtype is None else parse_dtype("dtype", dtype, FLOATS if smooths else REALS)

    def encode(labels: Array, batch_axes: int, smoothing_rate: Drawn) -> Array:
        xp, name = namespace(labels), dtype_name(labels)
        if name not in INTEGERS:
            raise TypeError(f"labels must be integers, got dtype {name}")
        if labels.ndim - batch_axes == 2 and labels.shape[-1] == 1:
            labels = labels[..., 0]
        elif not draws.is_number(smoothing_rate):
            smoothing_rate = smoothing_rate[..., None]
        target = wanted or ("float64" if smooths else name)
        limits.check_output((*labels.shape, classes), item_size(target))
        wide = cast(labels, "int64")  # The labels' own dtype may be too narrow to count the classes.
        hot = wide[..., None] == xp.arange(classes, dtype=wide.dtype, device=device_of(labels))
        if is_readable(labels):
            _check_labels(labels, hot)
        if not smooths:
            return cast(hot, target)
        work = working_float(target)
        share = smoothing_rate if draws.is_number(smoothing_rate) else cast(smoothing_rate, work)
        return cast(cast(hot, work) * (1 - share) + share / classes, target)

    return ValueStage(Action(encode, None, {"smoothing_rate": rate}), arity=1)(labels, key=key)


def _check_labels(labels: Array, hot: Array) -> None:
    xp = namespace(labels)
    if xp.count_nonzero(hot) < math.prod(labels.shape):
        label = int(xp.reshape(labels, (-1,))[xp.reshape(~xp.any(hot, axis=-1), (-1,))][0])
        classes = hot.shape[-1]
        raise ValueError(f"labels must be from 0 to {classes - 1}, as num_classes is {classes}, got {label}")


@transform
def range_mask(starts: Array, ends: Array, length: int, *, key: KeyLike = None) -> Array:
    """A boolean vector that is True inside any of the half-open ranges from `starts[i]` to `ends[i]`.

    Ranges may overlap, be empty or reach outside the vector. Floats are truncated. NaN is an error on the
    host, and makes its range empty on a device or under `jit`. Memory grows with `length` plus the number
    of ranges.

    >>> F.range_mask([1, 2.9, 7], [3, 4.5, 99], 8).astype(int)
    array([0, 1, 1, 1, 0, 0, 0, 1])
    """
    length = checks.integer("length", length)

    def cover(batch_axes: int, starts: Array, ends: Array) -> Array:
        xp = next((xp for xp in map(namespace, (starts, ends)) if xp is not np), np)
        if starts.shape != ends.shape or starts.ndim != batch_axes + 1:
            shapes = tuple(starts.shape[batch_axes:]), tuple(ends.shape[batch_axes:])
            raise ValueError(
                f"starts and ends must be vectors of one length, got shapes {shapes[0]} and {shapes[1]}"
            )
        shape = (*starts.shape[:-1], length)
        limits.check_output(shape, 1)
        first = xp.asarray(_positions("starts", starts, length, if_nan=length))
        stop = xp.maximum(xp.asarray(_positions("ends", ends, length, if_nan=0)), first)
        if math.prod(shape) > xp.iinfo(first.dtype).max:
            raise ValueError(f"a mask of shape {shape} needs 64-bit integers; enable jax_enable_x64")
        if math.prod(first.shape) == 0:
            return xp.zeros(shape, dtype=xp.bool, device=device_of(first))
        # The samples of a batch lie end to end on one line.
        origins = (
            xp.arange(math.prod(shape[:-1]), dtype=first.dtype, device=device_of(first))[:, None] * length
        )
        line = xp.arange(math.prod(shape), dtype=first.dtype, device=device_of(first))
        opened, closed = (
            xp.searchsorted(xp.sort(xp.reshape(edges + origins, (-1,))), line, side="right")
            for edges in (first, stop)
        )
        return xp.reshape(opened > closed, shape)

    return PerSample(cover, arity=2)(starts, ends, key=key)


def _positions(argument: str, values: Array, length: int, if_nan: int) -> Array:
    """`values` as integers from 0 to `length`."""
    xp, name = namespace(values), dtype_name(values)
    if name in FLOATS:
        missing = xp.isnan(values)
        if is_readable(values) and xp.any(missing):
            raise ValueError(f"{argument} must not hold NaN")
        whole = xp.where(missing, if_nan, saturate(xp.trunc(cast(values, working_float(name))), "int64"))
    elif name in INTEGERS:
        whole = cast(values, "int64")
        if name == f"u{name_of(whole.dtype)}":  # Values in the upper half have wrapped.
            whole = xp.where(whole < 0, length, whole)
    else:
        raise TypeError(f"{argument} must be integers or floats, got dtype {name}")
    return xp.minimum(xp.maximum(whole, 0), length)
