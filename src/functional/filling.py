"""Arrays that hold one value throughout."""

from .._core import checks
from .._core.arrays import Array
from .._core.dtypes import DTypeLike, Scalar, dtype_name, filled, parse_dtype, zero_of
from .stages import Elementwise, Stage


def fill(x: Array, fill_value: Scalar) -> Array:
    """An array of the shape and dtype of `x`, holding `fill_value`.

    The value is cast as by `astype`: fractions go toward zero and integers wrap. String arrays widen to fit.

    >>> F.fill(np.array(["a", "b"]), "unknown")
    array(['unknown', 'unknown'], dtype='<U7')
    """
    return prepare_full_like(fill_value, None)(x)


def full_like(x: Array, fill_value: Scalar, dtype: DTypeLike = None) -> Array:
    """An array of the shape of `x` and on its device, holding `fill_value`, cast as in `fill`.

    Args:
        dtype: The result's dtype, if not that of `x`.

    >>> F.full_like(np.array([1, 2]), 0.5, "float32")
    array([0.5, 0.5], dtype=float32)
    """
    return prepare_full_like(fill_value, dtype)(x)


def ones_like(x: Array, dtype: DTypeLike = None) -> Array:
    """Ones in the shape of `x` and on its device.

    Args:
        dtype: The result's dtype, if not that of `x`.

    >>> F.ones_like(np.array([3.0, 4.0]), "int32")
    array([1, 1], dtype=int32)
    """
    return prepare_full_like(1, dtype)(x)


def zeros_like(x: Array, dtype: DTypeLike = None) -> Array:
    """Zeros, or empty strings, in the shape of `x` and on its device.

    Args:
        dtype: The result's dtype, if not that of `x`.

    >>> F.zeros_like(np.array([3, 4]), "bool")
    array([False, False])
    """
    return prepare_zeros_like(dtype)(x)


def prepare_full_like(fill_value: Scalar, dtype: DTypeLike) -> Stage:
    value = checks.scalar("fill_value", fill_value)
    name = _optional_dtype(dtype)
    if name and isinstance(value, str | bytes):
        raise TypeError(f"fill_value {value!r} does not go with dtype {name}")
    return Elementwise(lambda x: filled(x.shape, value, x, name or dtype_name(x), "fill_value"))


def prepare_zeros_like(dtype: DTypeLike) -> Stage:
    name = _optional_dtype(dtype)

    def zeros(x: Array) -> Array:
        target = name or dtype_name(x)
        return filled(x.shape, zero_of(target), x, target, "zero")

    return Elementwise(zeros)


def _optional_dtype(dtype: DTypeLike) -> str | None:
    return None if dtype is None else parse_dtype("dtype", dtype)
