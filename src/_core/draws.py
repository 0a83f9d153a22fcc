"""Turn a key into the parameters of a random transform.

A drawn value is a Python number for one key on the host, and an array with the key's shape otherwise.
Code that uses operators and the functions here serves both. To give the same result everywhere, a
choice may depend only on integer arithmetic, table lookups and float32 products: sums, quotients and
`exp` round differently from one compiler to the next.

Draws from one key are independent if their slots differ.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import namespace
from .keys import DRAW, Key

Drawn: TypeAlias = Any
Attempt: TypeAlias = Callable[[Drawn, Drawn], tuple[Drawn, tuple[Drawn, ...]]]

_COIN_BITS = 24
_UNIT_BITS = 23
_TABLE_BITS = 12
_MANY_KEYS = 256


def words(key: Key, slot: Any = 0) -> tuple[Drawn, Drawn]:
    """Two independent, uniform 32-bit words."""
    return key.block(DRAW, slot)


def coin(key: Key, prob: float, slot: Any = 0) -> Drawn:
    """1 with probability `prob`, else 0."""
    return to_int(words(key, slot)[0] >> (32 - _COIN_BITS) < round(prob * 2**_COIN_BITS))


def below(word: Drawn, stop: Drawn) -> Drawn:
    """An integer from 0 up to but excluding `stop`, uniform to within `stop` / 2**31."""
    return (word >> 1 if type(word) is int else to_int(word >> 1)) % stop


def one_of(key: Key, count: int, slot: int = 0) -> Drawn:
    """An integer from 0 up to but excluding `count`."""
    return below(words(key, slot)[0], count)


def unit(word: Drawn) -> Drawn:
    """A uniform value in (0, 1), on a grid that float32 holds exactly."""
    whole = word >> (32 - _UNIT_BITS)
    return ((whole if type(whole) is int else whole.astype(np.float32)) + 0.5) * 2.0**-_UNIT_BITS


def uniform(word: Drawn, low: float, high: float) -> Drawn:
    """A uniform value from `low` to `high`. Backends agree on it to float32 rounding, not to the bit."""
    return low + (high - low) * unit(word)


def normal(first: Drawn, second: Drawn) -> Drawn:
    """A standard normal value from two words (Box and Muller, 1958), to float32 rounding."""
    xp = namespace(first) or math
    return xp.sqrt(-2 * xp.log(unit(first))) * xp.cos(2 * math.pi * unit(second))


def quantiles() -> NDArray[np.float64]:
    """Evenly spread points in (0, 1). A function of them, as float32, is a table for `pick`."""
    count = 1 << _TABLE_BITS
    return (np.arange(count, dtype=np.float64) + 0.5) / count


def pick(word: Drawn, table: NDArray[np.float32]) -> Drawn:
    """A uniformly chosen entry of `table`."""
    index = word >> (32 - _TABLE_BITS)
    return table[index] if type(index) is int else namespace(index).asarray(table)[index]


def picks(first: Drawn, second: Drawn, table: NDArray[np.float32], count: int) -> Drawn:
    """`count` of `pick`, from the `words` of slots along a last axis. A slot gives four, one a half word."""
    xp = namespace(first)
    halves = xp.stack([first, first << 16, second, second << 16], axis=-1)
    return pick(xp.reshape(halves, (*first.shape[:-1], 4 * first.shape[-1]))[..., :count], table)


def entry(table: NDArray[Any], index: Drawn) -> Drawn:
    return table[index].item() if type(index) is int else namespace(index).asarray(table)[index]


def widened(value: Drawn) -> Drawn:
    """The value as the widest float on offer. On the host, a batch then computes as its samples do."""
    return float(value) if isinstance(value, int | float) else value.astype(float)


def rounded(value: Drawn) -> Drawn:
    """The nearest whole number, ties to even. An array stays float32."""
    return round(float(value)) if isinstance(value, np.generic) else namespace(value).round(value)


def to_int(value: Drawn) -> Drawn:
    return int(value) if isinstance(value, int) else value.astype(np.int32)


def where(condition: Drawn, yes: Drawn, no: Drawn) -> Drawn:
    if isinstance(condition, bool):
        return yes if condition else no
    return namespace(condition).where(condition, yes, no)


def first_accepted(
    key: Key, slots: range, attempt: Attempt, fallback: tuple[int, ...]
) -> tuple[Drawn, tuple[Drawn, ...]]:
    """Rejection sampling of integers. Like this, `attempt(word, word)` gives (accepted, values)."""
    if type(key.high) is int:
        for slot in slots:
            accepted, values = attempt(*words(key, slot))
            if accepted:
                return True, values
        return False, fallback
    if isinstance(key.high, np.ndarray) and key.high.ndim == 1 and key.high.size >= _MANY_KEYS and slots[1:]:
        # Most keys are done after one attempt, so only the others go on.
        found, values = attempt(*words(key, slots[0]))
        values, rest = tuple(to_int(np.where(found, value, 0)) for value in values), np.flatnonzero(~found)
        found[rest], later = _all_attempts(key.at(rest), slots[1:], attempt, fallback)
        for value, replacement in zip(values, later, strict=True):
            value[rest] = replacement
        return found, values
    return _all_attempts(key, slots, attempt, fallback)


def _all_attempts(
    key: Key, slots: range, attempt: Attempt, fallback: tuple[int, ...]
) -> tuple[Drawn, tuple[Drawn, ...]]:
    xp = namespace(key.high)
    accepted, values = attempt(*words(key.at((..., None)), np.asarray(slots, np.uint32)))
    first = xp.argmax(accepted, axis=-1, keepdims=True)
    found = xp.any(accepted, axis=-1)
    return found, tuple(
        to_int(xp.where(found, xp.take_along_axis(value, first, axis=-1)[..., 0], otherwise))
        for value, otherwise in zip(values, fallback, strict=True)
    )
