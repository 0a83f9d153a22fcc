"""How Numba compiles loops here, and those that draw random words."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba
import numpy as np

from ..._core.arrays import Array
from ..._core.threefry import PARITY, ROTATIONS, mix
from .compiling import InnerCompiler, LoopCompiler
from .disk_cache import CheckedCache

_jit = partial(numba.njit, fastmath={"contract"}, no_cfunc_wrapper=True)


def compiled(function: Callable[..., Any], *, nogil: bool = True, **options: Any) -> Any:
    """Compile at the first call, and keep the result on disk."""
    dispatcher = _jit(function, nogil=nogil, pipeline_class=LoopCompiler, **options)
    with suppress(RuntimeError, OSError):  # No folder is writable, so each process compiles anew.
        dispatcher._cache = CheckedCache(function)
    return dispatcher


def brief(function: Callable[..., Any]) -> Any:
    """`compiled`, for what is over at once. A thread that lets go of the GIL may wait long to get it back."""
    return compiled(function, nogil=False)


def summing(function: Callable[..., Any]) -> Any:
    """`compiled`, for sums that may be taken in any order, and so in the lanes of a vector."""
    return compiled(function, fastmath={"contract", "reassoc"})


def allocating(function: Callable[..., Any], **options: bool) -> Any:
    """For what only compiled loops call."""
    dispatcher = _jit(function, no_cpython_wrapper=True, pipeline_class=InnerCompiler, **options)
    # Numba would compile it again for each constant that it is given. Inlining does as well.
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda types, named: template(
        tuple(map(numba.types.unliteral, types)), named
    )
    return dispatcher


def inner(function: Callable[..., Any], **options: bool) -> Any:
    """Likewise, for what they call row by row. It cannot allocate, and so need not count references."""
    return allocating(function, _nrt=False, **options)


def inlined(function: Callable[..., Any]) -> Any:
    """`inner`, for what does so little that passing its arrays would show, or that gains from constants."""
    return inner(function, forceinline=True)


mix_one = brief(mix)


@inlined
def mix_words(k0: Any, k1: Any, x0: Any, x1: Any) -> tuple[Any, Any]:
    """`mix` for uint32. Numba widens every sum, which would halve the lanes of a vectorised loop."""
    word = np.uint32
    k2 = word(k0 ^ k1 ^ PARITY)
    x0, x1 = word(x0 + k0), word(x1 + k1)
    for group in range(5):
        a, b, c, d = ROTATIONS[group % 2]
        x0, x1 = _round(x0, x1, a)
        x0, x1 = _round(x0, x1, b)
        x0, x1 = _round(x0, x1, c)
        x0, x1 = _round(x0, x1, d)
        k0, k1, k2 = k1, k2, k0
        x0, x1 = word(x0 + k0), word(x1 + k1 + word(group + 1))
    return x0, x1


@inlined
def _round(x0: Any, x1: Any, bits: int) -> tuple[Any, Any]:
    total = np.uint32(x0 + x1)
    return total, np.uint32(np.uint32(np.uint32(x1 << bits) | np.uint32(x1 >> 32 - bits)) ^ total)


@compiled
def mix_keys(high: Array, low: Array, domain: int, index: int) -> tuple[Array, Array]:
    """The two words of each key at one counter."""
    first, second = np.empty(len(high), np.uint32), np.empty(len(high), np.uint32)
    for i in range(len(high)):
        first[i], second[i] = mix_words(high[i], low[i], np.uint32(domain), np.uint32(index))
    return first, second


@compiled
def mix_each(words: Array) -> None:
    """Rows 0 and 1 hold keys. Replace the counters in rows 2 and 3 with their random words."""
    for i in range(words.shape[1]):
        words[2, i], words[3, i] = mix_words(words[0, i], words[1, i], words[2, i], words[3, i])


@compiled
def mix_counting(high: int, low: int, domain: int, words: Array) -> None:
    """Fill the two rows of `words` for one key, whose counter runs from 0."""
    for i in range(words.shape[1]):
        words[0, i], words[1, i] = mix_words(np.uint32(high), np.uint32(low), np.uint32(domain), np.uint32(i))
