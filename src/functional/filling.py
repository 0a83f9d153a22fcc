"""Arrays that hold one value throughout."""

from typing import Any

from .._core import checks, varying
from .._core.arrays import Array, fresh_copy, namespace
from .._core.draws import Drawn
from .._core.dtypes import (
    FLOATS,
    INTEGERS,
    NUMBERS,
    DTypeLike,
    Scalar,
    cast,
    dtype_name,
    filled,
    parse_dtype,
    zero_of,
)
from .._core.keys import KeyLike
from .._core.varying import Varying
from .stages import Stage, map_values, transform

__all__ = ["fill", "full_like", "ones_like", "zeros_like"]


@transform
def fill(x: Array, fill_value: Scalar | Varying, *, key: KeyLike = None) -> Array:
    """An array of the shape and dtype of `x`, holding `fill_value`.

    The value is cast as by `astype`: fractions go toward zero and integers wrap. String arrays widen to fit.

    >>> F.fill(np.array(["a", "b"]), "unknown")
    array(['unknown', 'unknown'], dtype='<U7')
    """
    return _filling(fill_value, None)(x, key=key)


@transform
def full_like(
    x: Array, fill_value: Scalar | Varying, dtype: DTypeLike = None, *, key: KeyLike = None
) -> Array:
    """An array of the shape of `x` and on its device, holding `fill_value`, cast as in `fill`.

    Args:
        dtype: The result's dtype, if not that of `x`.

    >>> F.full_like(np.array([1, 2]), 0.5, "float32")
    array([0.5, 0.5], dtype=float32)
    """
    return _filling(fill_value, dtype)(x, key=key)


@transform
def ones_like(x: Array, dtype: DTypeLike = None) -> Array:
    """Ones in the shape of `x` and on its device.

    Args:
        dtype: The result's dtype, if not that of `x`.

    >>> F.ones_like(np.array([3.0, 4.0]), "int32")
    array([1, 1], dtype=int32)
    """
    return _filling(1, dtype)(x)


@transform
def zeros_like(x: Array, dtype: DTypeLike = None) -> Array:
    """Zeros, or empty strings, in the shape of `x` and on its device.

    Args:
        dtype: The result's dtype, if not that of `x`.

    >>> F.zeros_like(np.array([3, 4]), "bool")
    array([False, False])
    """
    name = _optional_dtype(dtype)

    def zeros(x: Array) -> Array:
        target = name or dtype_name(x)
        return filled(x.shape, zero_of(target), x, target, "zero")

    return map_values(zeros)(x)


def _optional_dtype(dtype: DTypeLike) -> str | None:
    return None if dtype is None else parse_dtype("dtype", dtype)


def _filling(fill_value: Any, dtype: DTypeLike) -> Stage:
    value, name = varying.varying(checks.scalar)("fill_value", fill_value), _optional_dtype(dtype)
    if name and isinstance(value, str | bytes):
        raise TypeError(f"fill_value {value!r} does not go with dtype {name}")

    def fill(x: Array, fill_value: Drawn) -> Array:
        target = name or dtype_name(x)
        if not hasattr(fill_value, "shape"):
            return filled(x.shape, fill_value, x, target, "fill_value")
        if target not in NUMBERS:
            raise TypeError(f"a fill_value that is a number does not go with an array of {target}")
        wraps = target in INTEGERS and dtype_name(fill_value) in FLOATS  # Libraries agree only on integers.
        values = cast(cast(fill_value, "int64") if wraps else fill_value, target)
        return fresh_copy(namespace(x).broadcast_to(values, x.shape))

    return map_values(fill, fill_value=value)
