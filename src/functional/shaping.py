"""Lengthen, join, copy and deduplicate arrays."""

import math
from collections.abc import Sequence

import numpy as np

from .._core import checks, limits
from .._core.arrays import Array, beside, device_of, fresh_copy, is_traced, namespace, upload
from .._core.dtypes import (
    TEXT,
    Scalar,
    cast,
    dtype_name,
    filled,
    item_size,
    name_of,
    native_dtype,
    zero_of,
)
from .._core.keys import KeyLike
from .stages import PerSample, transform
from .stages.base import wrap

__all__ = ["concatenate", "duplicate", "pad_end", "unique"]


@transform
def pad_end(
    x: Array, pad_shape: Sequence[int | None], pad_value: Scalar | None = None, *, key: KeyLike = None
) -> Array:
    """Pad each axis at its end, or cut it, to the length in `pad_shape`. A scalar is returned as it is.

    Args:
        pad_shape: One length for each axis; None keeps the axis.
        pad_value: Cast as in `fill`. The default is 0, or the empty string.

    >>> F.pad_end(np.array([[1, 2, 3]]), [2, 2], -1)
    array([[ 1,  2],
           [-1, -1]])
    """
    lengths = checks.sequence(
        "pad_shape", pad_shape, lambda name, n: n if n is None else checks.count(name, n)
    )
    value = pad_value if pad_value is None else checks.scalar("pad_value", pad_value)

    def pad(batch_axes: int, x: Array) -> Array:
        xp, name, sample = namespace(x), dtype_name(x), tuple(x.shape[batch_axes:])
        if not sample:
            return fresh_copy(x)
        if len(sample) != len(lengths):
            raise ValueError(
                f"pad_shape {list(lengths)} needs an input of rank {len(lengths)}, got shape {sample}"
            )
        target = (*x.shape[:batch_axes], *(new or old for new, old in zip(lengths, sample, strict=True)))
        fill = zero_of(name) if value is None else value
        limits.check_output(
            target, filled((), fill, x, name, "pad_value").itemsize if name in TEXT else item_size(name)
        )
        kept = tuple(slice(min(new, old)) for new, old in zip(target, x.shape, strict=True))
        x = x[kept]
        if xp is np and 2 * x.size < math.prod(target):  # Mostly padding, which joining would write twice.
            padded = filled(target, fill, x, name, "pad_value")
            padded[kept] = x
            return padded
        for axis in range(batch_axes, x.ndim):
            missing = (*x.shape[:axis], target[axis] - x.shape[axis], *x.shape[axis + 1 :])
            x = xp.concat([x, filled(missing, fill, x, name, "pad_value")], axis=axis)
        return x

    return PerSample(pad)(x, key=key)


@transform
def concatenate(
    x: Array, axis: int = 0, prepend: Array | None = None, append: Array | None = None, *, key: KeyLike = None
) -> Array:
    """Join `prepend`, the vector or tuple of vectors `x`, and `append`. All must have one dtype.

    Args:
        axis: 0 or -1, which mean the same for a vector.
        prepend: A NumPy vector, whatever the library of the input.
        append: Likewise.

    >>> F.concatenate((np.array([1, 2]), np.array([3])), prepend=np.array([101]))
    array([101,   1,   2,   3])
    """
    checks.integer("axis", axis, -1, 0)
    before, after = _host_vector("prepend", prepend), _host_vector("append", append)

    def join(batch_axes: int, *inputs: Array) -> Array:
        first = inputs[0]
        for x in inputs:
            if x.ndim - batch_axes != 1:
                raise ValueError(
                    f"inputs must be vectors, of rank 1, got shape {tuple(x.shape[batch_axes:])}"
                )
            if dtype_name(x) != dtype_name(first):
                raise TypeError(f"inputs must have one dtype, got {dtype_name(first)} and {dtype_name(x)}")
        pieces = [*_matching("prepend", before, first), *inputs, *_matching("append", after, first)]
        return namespace(first).concat(pieces, axis=-1)

    return PerSample(join, arity=None)(*wrap(x), key=key)


def _host_vector(argument: str, value: Array | None) -> Array | None:
    if value is None:
        return None
    if not isinstance(value, np.ndarray):
        raise TypeError(f"{argument} must be a NumPy array or None, got {value!r:.80}")
    if value.ndim != 1:
        raise ValueError(f"{argument} must have rank 1, got shape {value.shape}")
    return value.copy()


def _matching(argument: str, vector: Array | None, x: Array) -> list[Array]:
    """The pieces that `vector` adds to `x`: none, or one in the library and batch shape of `x`."""
    if vector is None:
        return []
    given, needed = dtype_name(vector), dtype_name(x)
    if given != needed and (TEXT & {given, needed} or name_of(native_dtype(x, given)) != needed):
        raise TypeError(f"{argument} must have the input's dtype, {needed}, got {given}")
    return [namespace(x).broadcast_to(upload(vector, x, argument), (*x.shape[:-1], len(vector)))]


@transform
def duplicate(x: Array) -> tuple[Array, Array]:
    """The input and a copy of it.

    >>> F.duplicate(np.array([1, 2]))
    (array([1, 2]), array([1, 2]))
    """
    result: tuple[Array, Array] = PerSample(lambda batch_axes, x: (x, fresh_copy(x)))(x)
    return result


@transform
def unique(x: Array) -> tuple[Array, Array, Array]:
    """The distinct values in order of first appearance, each element's index among them, and their counts.

    The input is flattened. Indices and counts are int32, and each NaN is a value of its own. The result's
    length depends on the data, so this does not run under `jit`, and waits for a device.

    >>> F.unique(np.array([7, 3, 7]))
    (array([7, 3]), array([0, 1, 0], dtype=int32), array([2, 1], dtype=int32))
    """
    result: tuple[Array, Array, Array] = PerSample(_unique, vectorised=False)(x)
    return result


def _unique(batch_axes: int, x: Array) -> tuple[Array, Array, Array]:
    if is_traced(x):
        raise TypeError("Unique cannot run under jit: the length of its result depends on the data")
    xp = namespace(x)
    flat = xp.reshape(x, (-1,))
    if flat.shape[0] == 0:
        nothing = xp.zeros(0, dtype=xp.int32, device=device_of(x))
        return flat, nothing, nothing
    # Built on a stable sort, since the libraries' own `unique_all` differ on NaN, or lack it.
    order = xp.argsort(cast(flat, "uint8") if dtype_name(x) == "bool" else flat, stable=True)
    ranked = xp.take(flat, order)
    is_new = xp.concat([beside([True], x), ranked[1:] != ranked[:-1]])
    [run_starts] = xp.nonzero(is_new)
    counts = xp.concat([run_starts[1:], beside([flat.shape[0]], x, run_starts.dtype)]) - run_starts
    first_seen = xp.take(order, run_starts)
    appearance = xp.argsort(first_seen)
    run_of_element = xp.take(xp.cumulative_sum(cast(is_new, "int64")) - 1, xp.argsort(order))
    return (
        xp.take(flat, xp.take(first_seen, appearance)),
        cast(xp.take(xp.argsort(appearance), run_of_element), "int32"),
        cast(xp.take(counts, appearance), "int32"),
    )
