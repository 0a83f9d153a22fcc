"""Let one compiled loop serve several dtypes."""

from typing import Any

import numba
import numpy as np
from numba.extending import overload

from ...._core.arrays import Array

# Adding this leaves the nearest whole number, ties to even, in the low bits of a float32.
_ROUNDER = np.float32(2**23)
_ZERO = np.float32(0)


def stored(value: Any, like: Array) -> Any:
    """A float32 as the array `like` holds it: rounded and clipped, if that is of integers."""
    raise TypeError("this runs only in compiled code")


def _stored(value: Any, like: Any) -> Any:
    if isinstance(like.dtype, numba.types.Float):
        return lambda value, like: value
    top, kind = np.float32(like.dtype.maxval), np.dtype(like.dtype.name).type

    def rounded(value: Any, like: Any) -> Any:
        value = value if value > _ZERO else _ZERO
        value = value if value < top else top
        return kind(np.float32(value + _ROUNDER).view(np.uint32))

    return rounded


overload(stored, strict=False)(_stored)
