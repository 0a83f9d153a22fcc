"""How Numba compiles loops here, and those that draw random words."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np

from ..._core.arrays import Array
from ..._core.threefry import PARITY, ROTATIONS, mix


def compiled(function: Callable[..., Any], *, nogil: bool = True, **options: bool) -> Any:
    """Compile at the first call, and keep the result on disk."""
    dispatcher = numba.njit(function, nogil=nogil, fastmath={"contract"}, **options)
    with suppress(RuntimeError):  # Raised if no folder is writable; each process then compiles anew.
        dispatcher.enable_caching()
    return dispatcher


def inner(function: Callable[..., Any]) -> Any:
    """For what only compiled loops call, row by row. It cannot allocate, and so need not count references."""
    return compiled(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def inlined(function: Callable[..., Any]) -> Any:
    """`inner`, for what does so little that passing its arrays would show, or that gains from constants."""
    return compiled(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


# It is over in nanoseconds, and a thread that lets go of the GIL may wait long to get it back.
mix_one = compiled(mix, nogil=False)


@compiled
def mix_each(words: Array) -> None:
    """Rows 0 and 1 hold keys. Replace the counters in rows 2 and 3 with their random words.

    This is `mix` with the loop over the words innermost, where it becomes vector instructions.
    """
    keys, x0, x1 = (words[0], words[1], words[0] ^ words[1] ^ np.uint32(PARITY)), words[2], words[3]
    for group in range(6):
        k0, k1 = keys[group % 3], keys[(group + 1) % 3]
        for i in range(len(x0)):
            x0[i] += k0[i]
            x1[i] += k1[i] + group
        if group < 5:
            for bits in ROTATIONS[group % 2]:
                left, right = np.uint32(bits & 31), np.uint32(-bits & 31)
                for i in range(len(x0)):
                    x0[i] += x1[i]
                    x1[i] = (np.uint32(x1[i] << left) | np.uint32(x1[i] >> right)) ^ x0[i]
