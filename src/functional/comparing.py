"""Compare an array with a constant."""

import math
import operator as python_operators
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import checks, varying
from .._core.arrays import Array, beside, namespace
from .._core.draws import Drawn
from .._core.dtypes import (
    FLOATS,
    INTEGERS,
    REALS,
    TEXT,
    DTypeLike,
    Scalar,
    cast,
    dtype_name,
    parse_dtype,
    saturate,
    working_float,
)
from .._core.enums import Relational
from .._core.keys import KeyLike
from .._core.varying import Varying, is_fixed
from .stages import map_values, transform

__all__ = ["mask"]

_EQ, _NE, _GT, _GE, _LT, _LE = Relational
_COMPARE = {relation: getattr(python_operators, relation.name.lower()) for relation in Relational}


@transform
def mask(
    x: Array,
    operator: Relational,
    constant: Scalar | Varying,
    dtype: DTypeLike = "bool",
    *,
    key: KeyLike = None,
) -> Array:
    """Compare each element with `constant`.

    Integers are compared with the constant's exact value, even if it is a fraction or out of their
    range. For floats it is first rounded to their precision, so float32 0.1 equals 0.1. Strings, in NumPy
    arrays, compare by code point.

    Args:
        dtype: The result's dtype.

    >>> F.mask(np.array([1, 2, 3]), Relational.GE, 2.5)
    array([False, False,  True])
    """
    checks.member("operator", operator, Relational)
    constant = varying.varying(checks.scalar)("constant", constant)
    dtype, fixed = parse_dtype("dtype", dtype), is_fixed(constant)
    comparisons: dict[str, Callable[[Array], Array]] = {}

    def compare(x: Array, constant: Drawn) -> Array:
        name = dtype_name(x)
        if hasattr(constant, "shape"):
            result = _compare_with_array(operator, x, constant)
        elif fixed and name in comparisons:
            result = comparisons[name](x)
        else:
            comparison = comparisons[name] = _comparison(operator, constant, name, namespace(x), x.dtype)
            result = comparison(x)
        if type(result) is np.bool_:
            result = np.asarray(result)
        return result if dtype == "bool" else cast(result, dtype)

    return map_values(compare, constant=constant)(x, key=key)


def _comparison(
    relation: Relational, constant: Any, name: str, xp: Any, dtype: Any
) -> Callable[[Array], Array]:
    """Restate the comparison with a constant that the dtype holds: libraries differ on any other."""
    if name in TEXT or isinstance(constant, str | bytes):
        if name != type(constant).__name__:
            raise TypeError(f"cannot compare an array of {name} with the constant {constant!r}")
    elif name == "bool":
        as_bytes = _comparison(relation, constant, "uint8", xp, dtype)
        return lambda x: as_bytes(cast(x, "uint8"))
    elif name in INTEGERS:
        relation, constant = _for_integers(relation, constant, *INTEGERS[name])
        if abs(constant) > checks.INT32_MAX:  # JAX reads a bare Python int as int32.
            return lambda x: _COMPARE[relation](x, beside(constant, x, x.dtype))
    elif name in FLOATS:
        info = xp.finfo(dtype)
        relation, constant = _for_floats(relation, constant, float(info.max), float(info.eps))
    else:
        raise TypeError(f"expected an array of real numbers or strings, got dtype {name}")
    compare = _COMPARE[relation]
    return lambda x: compare(x, constant)


def _for_integers(relation: Relational, constant: float, low: int, high: int) -> tuple[Relational, int]:
    if low <= constant <= high:
        if constant == math.floor(constant):
            return relation, int(constant)
        if relation not in (_EQ, _NE):
            return _GT if relation in (_GT, _GE) else _LE, math.floor(constant)
    # Every element gives the same answer.
    return _GE if _COMPARE[relation](low, constant) else _LT, low


def _for_floats(
    relation: Relational, constant: float, largest: float, eps: float
) -> tuple[Relational, float]:
    if constant != constant or abs(constant) == math.inf or abs(constant) <= largest:
        return relation, float(constant)
    edge = largest if constant > 0 else -largest
    if abs(constant) - int(largest) < largest * eps / 4:  # It rounds to the largest finite value.
        return relation, edge
    if relation in (_EQ, _NE):
        return relation, math.nan
    if relation in (_GT, _GE):
        return _GT if constant > 0 else _GE, edge
    return _LE if constant > 0 else _LT, edge


def _compare_with_array(relation: Relational, x: Array, constant: Array) -> Array:
    """Compare with the nearest value that the dtype holds. Where `x` is that value, the constant decides."""
    xp, compare = namespace(x), _COMPARE[relation]
    if dtype_name(x) not in REALS:
        raise TypeError(f"cannot compare an array of {dtype_name(x)} with a number")
    x, constant = (cast(a, "uint8") if dtype_name(a) == "bool" else a for a in (x, constant))
    name, own = dtype_name(x), dtype_name(constant)
    if name in FLOATS:
        constant = cast(constant, working_float(name, own))
        with np.errstate(over="ignore"):
            nearest = cast(constant, name)
        tie = xp.where(
            xp.isinf(nearest), compare(xp.astype(nearest, constant.dtype), constant), compare(0, 0)
        )
        return xp.where(x == nearest, tie, compare(x, nearest))
    if own in FLOATS:
        nearest = saturate(constant, name)
    else:
        low, high = max(INTEGERS[name][0], INTEGERS[own][0]), min(INTEGERS[name][1], INTEGERS[own][1])
        nearest = cast(xp.minimum(xp.maximum(constant, low), beside(high, x, constant.dtype)), name)
    undecided = (x == nearest) | xp.isnan(constant)
    return xp.where(undecided, compare(cast(nearest, own), constant), compare(x, nearest))
