"""Compare an array with a constant."""

import math
import operator as python_operators
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import checks
from .._core.arrays import Array, beside, namespace
from .._core.dtypes import FLOATS, INTEGERS, TEXT, DTypeLike, Scalar, cast, dtype_name, parse_dtype
from .._core.enums import Relational
from .stages import Elementwise, Stage

_EQ, _NE, _GT, _GE, _LT, _LE = Relational
_COMPARE = {relation: getattr(python_operators, relation.name.lower()) for relation in Relational}


def mask(x: Array, operator: Relational, constant: Scalar, dtype: DTypeLike = "bool") -> Array:
    """Compare each element with `constant`.

    Integers are compared with the constant's exact value, even if it is a fraction or out of their
    range. For floats it is first rounded to their precision, so float32 0.1 equals 0.1. Strings, in NumPy
    arrays, compare by code point.

    Args:
        dtype: The result's dtype.

    >>> F.mask(np.array([1, 2, 3]), Relational.GE, 2.5)
    array([False, False,  True])
    """
    return prepare_mask(operator, constant, dtype)(x)


def prepare_mask(operator: Relational, constant: Scalar, dtype: DTypeLike) -> Stage:
    checks.member("operator", operator, Relational)
    constant = checks.scalar("constant", constant)
    dtype = parse_dtype("dtype", dtype)
    comparisons: dict[str, Callable[[Array], Array]] = {}

    def compare(x: Array) -> Array:
        name = dtype_name(x)
        if name not in comparisons:
            comparisons[name] = _comparison(operator, constant, name, namespace(x), x.dtype)
        result = comparisons[name](x)
        if type(result) is np.bool_:
            result = np.asarray(result)
        return result if dtype == "bool" else cast(result, dtype)

    return Elementwise(compare)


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
