"""Let one compiled loop serve several dtypes."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numba
import numpy as np
from numba.extending import overload

_ZERO = np.float32(0)


def by_type(choose: Callable[..., Any]) -> Any:
    """Declare a function for compiled code. `choose` gets the types of its arguments and gives its body."""

    @wraps(choose)
    def declared(*arguments: Any) -> Any:
        raise TypeError(f"{choose.__name__} runs only in compiled code")

    overload(declared, strict=False, jit_options={"fastmath": {"contract"}})(choose)
    return declared


@by_type
def stored(value: Any, like: Any) -> Any:
    """A float32 as the array `like` holds it: rounded and clipped, if that is of integers."""
    if isinstance(like.dtype, numba.types.Float):
        return lambda value, like: value
    top = np.float32(like.dtype.maxval)

    def rounded(value: Any, like: Any) -> Any:
        value = value if value > _ZERO else _ZERO
        return np.int32(np.rint(value if value < top else top))

    return rounded


@by_type
def widened(value: Any, like: Any) -> Any:
    """A value in the type for sums of a few pixels of `like`: int16 for bytes, and otherwise float32."""
    kind = np.int16 if like.dtype == numba.uint8 else np.float32
    return lambda value, like: kind(value)
