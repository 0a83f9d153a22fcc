"""How Numba compiles loops here, and those that draw random words."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np

from ..._core.arrays import Array
from ..._core.threefry import WORD, mix


def compiled(function: Callable[..., Any], *, nogil: bool = True, **options: bool) -> Any:
    """Compile at the first call, and keep the result on disk."""
    dispatcher = numba.njit(function, nogil=nogil, fastmath={"contract"}, **options)
    with suppress(RuntimeError):  # Raised if no folder is writable; each process then compiles anew.
        dispatcher.enable_caching()
    return dispatcher


def inner(function: Callable[..., Any]) -> Any:
    """For what only compiled loops call, row by row. It cannot allocate, and so need not count references."""
    return compiled(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)


# It is over in nanoseconds, and a thread that lets go of the GIL may wait long to get it back.
mix_one = compiled(mix, nogil=False)


@compiled
def mix_each(words: Array) -> None:
    """Rows 0 and 1 hold keys. Replace the counters in rows 2 and 3 with their random words."""
    for i in range(words.shape[1]):
        k0, k1, x0, x1 = (
            np.int64(words[0, i]),
            np.int64(words[1, i]),
            np.int64(words[2, i]),
            np.int64(words[3, i]),
        )
        words[2, i], words[3, i] = mix_one(k0, k1, x0, x1, np.int64(WORD))
