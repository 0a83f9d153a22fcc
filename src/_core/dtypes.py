"""Dtypes by name, so that one argument serves every library, and casts on which libraries agree."""

import math
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from .arrays import NARROWED, Array, beside, device_of, has_float64, namespace
from .dispatch import trait

DTypeLike: TypeAlias = Any
Scalar: TypeAlias = bool | int | float | str | bytes

INTEGERS = {
    f"{sign}int{bits}": (0, 2**bits - 1) if sign else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    for sign in ("", "u")
    for bits in (8, 16, 32, 64)
}
FLOATS = frozenset({"float16", "bfloat16", "float32", "float64"})
REALS = frozenset({"bool", *INTEGERS, *FLOATS})
NUMBERS = REALS | {"complex64", "complex128"}
TEXT = frozenset({"str", "bytes"})

_TEXT_KINDS = {"U": "str", "T": "str", "S": "bytes"}
_WIDER_THAN_FLOAT32 = frozenset({"float64", "int32", "uint32", "int64", "uint64"})


@lru_cache(maxsize=256, typed=True)
def name_of(dtype: Any) -> str:
    """The name of a dtype of any library. Strings of every width are "str", or "bytes"."""
    if isinstance(dtype, np.dtype | type):
        dtype = np.dtype(dtype)
        return _TEXT_KINDS.get(dtype.kind, dtype.name)
    return str(dtype).rpartition(".")[2].lower()


def dtype_name(x: Array) -> str:
    """The name of the dtype of `x`. An object array is "str" or "bytes" if that is all it holds."""
    name = name_of(x.dtype)
    if name == "object":
        for kind in (str, bytes):
            if all(isinstance(item, kind) for item in x.flat):
                return kind.__name__
    return name


def parse_dtype(argument: str, value: DTypeLike, allowed: frozenset[str] = NUMBERS) -> str:
    """The name of a dtype given as a string, a Python type, or a dtype of any library."""
    name = None
    if isinstance(value, str) and value in allowed:
        name = value
    elif isinstance(value, str | type):
        try:
            name = name_of(np.dtype(value))
        except (TypeError, ValueError, SyntaxError):
            name = None
    elif isinstance(value, np.dtype) or type(value).__module__.partition(".")[0] not in ("builtins", "numpy"):
        name = name_of(value)
    if name is None or name not in allowed:
        raise TypeError(f"{argument} must be one of the dtypes {', '.join(sorted(allowed))}, got {value!r}")
    return name


@trait
def native_dtype(x: Array, name: str) -> Any:
    """The dtype that the library of `x` uses for `name`. It may be narrower, as on 32-bit JAX."""
    xp = namespace(x)
    if name in NARROWED and xp is not np and not has_float64(x):
        name = NARROWED[name]
    if not hasattr(xp, name):
        if xp is np and name in np.sctypeDict:  # ml_dtypes has added it, as it does bfloat16.
            return np.dtype(name)
        raise TypeError(f"{xp.__name__} has no dtype {name}")
    return getattr(xp, name)


def cast(x: Array, name: str) -> Array:
    """`astype`, without a copy if the dtype is already right."""
    if type(x) is np.ndarray and x.dtype.isnative and name_of(x.dtype) == name:
        return x
    return namespace(x).astype(x, native_dtype(x, name), copy=False)


def working_float(*names: str | None) -> str:
    """The float in which to compute with values of the given dtypes."""
    return "float32" if _WIDER_THAN_FLOAT32.isdisjoint(names) else "float64"


def saturate(x: Array, name: str) -> Array:
    """Cast floats to `name`. For an integer dtype, round to nearest and clip, and let NaN be 0."""
    xp = namespace(x)
    dtype = native_dtype(x, name)
    if name not in INTEGERS:
        return xp.astype(x, dtype, copy=False)
    low, high = INTEGERS[name_of(dtype)]
    # A float may be too coarse to hold `high`; the next one down is then the last that casts safely.
    top = float(high) if high * float(xp.finfo(x.dtype).eps) < 1 else _float_below(high + 1, name_of(x.dtype))
    rounded = xp.round(xp.where(xp.isnan(x), 0.0, x))
    result = xp.astype(xp.minimum(xp.maximum(rounded, float(low)), top), dtype)
    return result if top == high else xp.where(rounded > top, beside(high, x, dtype), result)


def _float_below(power_of_two: int, name: str) -> float:
    kind = np.dtype(name).type
    return float(np.nextafter(kind(power_of_two), kind(0)))


def filled(shape: tuple[int, ...], value: Scalar, like: Array, name: str, argument: str) -> Array:
    """An array beside `like` that holds `value`, cast to the dtype `name` as `astype` would."""
    if name in TEXT or isinstance(value, str | bytes):
        if name != type(value).__name__:
            raise TypeError(f"{argument} {value!r} does not go with an array of {name}")
        fixed_width = like.dtype.kind in "US"
        return np.full(shape, value, np.result_type(like, np.asarray(value)) if fixed_width else like.dtype)
    if name not in NUMBERS:
        raise TypeError(f"expected an array of numbers or strings, got dtype {name}")
    dtype = native_dtype(like, name)
    number = _cast_number(value, name_of(dtype), argument)
    if name in INTEGERS and number != _cast_number(value, name, argument):
        raise ValueError(f"{argument} {value} does not fit {name_of(dtype)}; enable jax_enable_x64")
    return namespace(like).full(shape, number, dtype=dtype, device=device_of(like))


def _cast_number(value: float, name: str, argument: str) -> float:
    # Decided in Python, since libraries differ on a constant that is out of range.
    if name == "bool":
        return value != 0
    if name in INTEGERS:
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"{argument} {value} has no counterpart in {name}")
        low, high = INTEGERS[name]
        return (int(value) - low) % (high - low + 1) + low
    if name in ("float16", "float32"):
        with np.errstate(over="ignore"):
            return float(np.dtype(name).type(value))
    return float(value)


def stored_as(name: str, value: float, complaint: str) -> float:
    """`value` as the kind of Python number that the dtype `name` holds. An integer must fit exactly."""
    if name == "bool":
        return bool(value)
    if name not in INTEGERS:
        return value
    if not (INTEGERS[name][0] <= value <= INTEGERS[name][1] and value == int(value)):
        raise ValueError(complaint)
    return int(value)


def item_size(name: str) -> int:
    """Bytes per element of a numeric dtype."""
    return 2 if name == "bfloat16" else np.dtype(name).itemsize


def zero_of(name: str) -> Scalar:
    return "" if name == "str" else b"" if name == "bytes" else 0
