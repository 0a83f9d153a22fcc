"""Threefry-2x32 with 20 rounds, the counter-based generator behind every draw.

Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as 1, 2, 3" (SC 2011). JAX's default
keys use the same function, so `fold_in` and `split` agree with JAX's.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .dispatch import primitive

WORD = 0xFFFFFFFF
ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))
PARITY = 0x1BD11BDA


def mix(k0: Any, k1: Any, x0: Any, x1: Any, mask: Any) -> tuple[Any, Any]:
    """The rounds, in operators alone, so that Python ints, arrays and a compiler can all run them."""
    k2 = k0 ^ k1 ^ PARITY
    x0, x1 = (x0 + k0) & mask, (x1 + k1) & mask
    for group in range(5):
        for bits in ROTATIONS[group % 2]:
            x0 = (x0 + x1) & mask
            x1 = ((x1 << bits) & mask | x1 >> (32 - bits)) ^ x0
        k0, k1, k2 = k1, k2, k0
        x0, x1 = (x0 + k0) & mask, (x1 + k1 + (group + 1)) & mask
    return x0, x1


@primitive
def threefry(k0: Any, k1: Any, x0: Any, x1: Any) -> tuple[Any, Any]:
    """Two random 32-bit words for the key (k0, k1) and the counter (x0, x1).

    All four are uint32 arrays that broadcast together.
    """
    return mix(k0, k1, x0, x1, np.uint32(WORD))


@cache
@primitive
def mixer_of_ints(is_portable: bool) -> Callable[..., tuple[int, int]]:
    """`mix` for Python ints. It is looked up once for each mode, as dispatch takes as long as mixing."""
    return mix
