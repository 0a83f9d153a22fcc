"""Turn a key into the parameters of a random transform.

A drawn value is a Python number for one key on the host, and an array with the key's shape otherwise.
Code that uses operators and the functions here serves both. To give the same result everywhere, a
choice may depend only on integer arithmetic, table lookups and float32 products: sums, quotients and
`exp` round differently from one compiler to the next.

Draws from one key are independent if their slots differ.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import beside, namespace
from .dtypes import cast
from .keys import DRAW, Key, random_words

Drawn: TypeAlias = Any
Attempt: TypeAlias = Callable[..., tuple[Drawn, tuple[Drawn, ...]]]

_COIN_BITS = 24
_UNIT_BITS = 23
TABLE_BITS = 12
_MANY_KEYS = 256

FARTHEST_NORMAL = math.sqrt(2 * math.log(2 ** (_UNIT_BITS + 1)))


def is_number(value: Drawn) -> bool:
    """Whether `value` is one known number, on which Python may branch, and not a vector or a tracer."""
    return isinstance(value, (int, float))


def library(*values: Drawn) -> Any:
    """The namespace in which to combine `values`: `math` for numbers, and otherwise that of `anchor`."""
    return math if (array := anchor(*values)) is None else namespace(array)


def anchor(*values: Drawn) -> Drawn:
    """The array beside which to combine `values`: one that is not on the host, if there is one."""
    first = None
    for value in values:
        if not isinstance(value, (int, float)):
            if namespace(value) is not np:
                return value
            first = value if first is None else first
    return first


def stack(values: Sequence[Drawn]) -> Drawn:
    """An array with `values` along its last axis."""
    if (like := anchor(*values)) is None:
        return np.array(values)
    xp = namespace(like)
    return xp.stack(xp.broadcast_arrays(*(beside(value, like) for value in values)), axis=-1)


def together(*values: Drawn) -> list[Drawn]:
    """`values`, with the arrays among them in one library, so that operators can combine them."""
    like = anchor(*values)
    return [value if is_number(value) else beside(value, like) for value in values]


def column(value: Drawn) -> Drawn:
    """With a last axis, along which it broadcasts against several values for each sample."""
    return value if is_number(value) else value[..., None]


def words(key: Key, slot: Any = 0) -> tuple[Drawn, Drawn]:
    """Two independent, uniform 32-bit words."""
    return key.block(DRAW, slot)


def coin(key: Key, prob: Drawn, slot: Any = 0) -> Drawn:
    """Whether something of probability `prob` happens. A certainty needs no key, and is a plain bool."""
    if is_number(prob) and prob in (0, 1):
        return prob == 1
    return happens(words(key, slot)[0], prob)


def happens(word: Drawn, prob: Drawn) -> Drawn:
    level, limit = word >> (32 - _COIN_BITS), prob * 2**_COIN_BITS
    if is_number(limit):
        return level < round(limit)
    level = to_int(level)
    return (level if is_number(level) else beside(level, anchor(level, limit))) < namespace(limit).round(
        limit
    )


def weighted(word: Drawn, weights: Sequence[Drawn]) -> Drawn:
    """An index, drawn in proportion to its weight."""
    sums = list(itertools.accumulate(weights))
    if anchor(*weights) is not None:
        return sum(1 - to_int(happens(word, part / sums[-1])) for part in sums[:-1])
    limits = np.rint(np.array(sums[:-1]) / sums[-1] * 2**_COIN_BITS).astype(np.int32)
    level = to_int(word >> (32 - _COIN_BITS))
    index = (namespace(level) or np).searchsorted(limits, level, side="right")
    return int(index) if is_number(level) else to_int(index)


def below(word: Drawn, stop: Drawn) -> Drawn:
    """An integer from 0 up to but excluding `stop`, uniform to within `stop` / 2**31."""
    return (word >> 1 if type(word) is int else to_int(word >> 1)) % stop


def evenly_below(first: Drawn, second: Drawn, stop: int) -> Drawn:
    """As `below`, but uniform for any `stop`: the whole part of `stop` times a fraction of 64 bits."""
    if is_number(first):
        return (first << 32 | second) * stop >> 64
    low = first * np.uint32(stop)
    return to_int(_high_word(first, stop)) + to_int(low + _high_word(second, stop) < low)


def _high_word(word: Drawn, factor: int) -> Drawn:
    """The upper half of a product, from halves of words, since not every library has 64-bit integers."""
    (a, b), (c, d) = (word >> 16, word & 0xFFFF), divmod(factor, 2**16)
    middle = a * d + (b * d >> 16)
    return a * c + (middle >> 16) + (b * c + (middle & 0xFFFF) >> 16)


def one_of(key: Key, count: int, slot: int = 0) -> Drawn:
    """An integer from 0 up to but excluding `count`."""
    return below(words(key, slot)[0], count)


def shuffled(key: Key, count: int, first_slot: int = 0) -> Drawn:
    """The numbers below `count` in a random order, along a last axis. It uses `count` slots."""
    scores = random_words(None, key, first_slot + count)[0][..., first_slot:]
    return scores.argsort(stable=True).astype(np.int32)


def unit(word: Drawn) -> Drawn:
    """A uniform value in (0, 1), on a grid that float32 holds exactly."""
    whole = word >> (32 - _UNIT_BITS)
    return ((whole if type(whole) is int else whole.astype(np.float32)) + 0.5) * 2.0**-_UNIT_BITS


def uniform(word: Drawn, low: Drawn, high: Drawn) -> Drawn:
    """A uniform value from `low` to `high`. Backends agree on it to float32 rounding, not to the bit."""
    return low + (high - low) * unit(word)


def within(word: Drawn, low: Drawn, high: Drawn) -> Drawn:
    """A `widened` uniform value. Equal ends give a plain number, which `jit` and `batch` treat as fixed."""
    if is_number(low) and is_number(high) and low == high:
        return low
    return low + (high - low) * widened(unit(word))


def normal(first: Drawn, second: Drawn, widen: Callable[[Drawn], Drawn] = lambda value: value) -> Drawn:
    """A standard normal value from two words (Box and Muller, 1958), to float32 rounding."""
    xp = library(first)
    return xp.sqrt(-2 * xp.log(widen(unit(first)))) * xp.cos(2 * math.pi * widen(unit(second)))


def quantiles() -> NDArray[np.float64]:
    """Evenly spread points in (0, 1). A function of them, as float32, is a table for `pick`."""
    count = 1 << TABLE_BITS
    return (np.arange(count, dtype=np.float64) + 0.5) / count


def pick(word: Drawn, table: NDArray[Any]) -> Drawn:
    """A uniformly chosen entry of `table`."""
    index = word >> (32 - TABLE_BITS)
    return table[index] if type(index) is int else namespace(index).asarray(table)[index]


def picks(first: Drawn, second: Drawn, table: NDArray[np.float32], count: int) -> Drawn:
    """`count` of `pick`, from the `words` of slots along a last axis. A slot gives four, one a half word."""
    xp = namespace(first)
    halves = xp.stack([first, first << 16, second, second << 16], axis=-1)
    return pick(xp.reshape(halves, (*first.shape[:-1], 4 * first.shape[-1]))[..., :count], table)


def entry(table: NDArray[Any], index: Drawn) -> Drawn:
    return table[index].item() if is_number(index) else namespace(index).asarray(table)[index]


def widened(value: Drawn) -> Drawn:
    """The value as the widest float on offer. On the host, a batch then computes as its samples do."""
    return float(value) if is_number(value) else cast(value, "float64")


def rounded(value: Drawn) -> Drawn:
    """The nearest whole number, ties to even. An array stays float32."""
    return round(float(value)) if isinstance(value, np.generic) else namespace(value).round(value)


def to_int(value: Drawn) -> Drawn:
    return int(value) if isinstance(value, (int, float)) else cast(value, "int32")


def where(condition: Drawn, yes: Drawn, no: Drawn) -> Drawn:
    if isinstance(condition, bool):
        return yes if condition else no
    like = anchor(condition, yes, no)
    return namespace(like).where(*(x if is_number(x) else beside(x, like) for x in (condition, yes, no)))


def clip(value: Drawn, low: float = -math.inf, high: float = math.inf) -> Drawn:
    if is_number(value):
        return min(max(value, low), high)
    return namespace(value).minimum(namespace(value).maximum(value, low), high)


def first_accepted(
    key: Key, slots: range, attempt: Attempt, fallback: tuple[Drawn, ...], *given: Drawn
) -> tuple[Drawn, tuple[Drawn, ...]]:
    """Rejection sampling of integers. Like this, `attempt(word, word, *given)` gives (accepted, values).

    What is `given`, and the `fallback`, may be NumPy vectors with a value for each key.
    """
    if key.is_single:
        for slot in slots:
            accepted, values = attempt(*words(key, slot), *given)
            if accepted:
                return True, values
        return False, fallback
    if isinstance(key.high, np.ndarray) and key.high.ndim == 1 and key.high.size >= _MANY_KEYS and slots[1:]:
        # Most keys are done after one attempt, so only the others go on.
        found, values = attempt(*words(key, slots[0]), *given)
        values, rest = tuple(to_int(np.where(found, value, 0)) for value in values), np.flatnonzero(~found)
        found[rest], later = all_attempts(
            key.at(rest), slots[1:], attempt, _at(fallback, rest), _at(given, rest)
        )
        for value, replacement in zip(values, later, strict=True):
            value[rest] = replacement
        return found, values
    return all_attempts(key, slots, attempt, fallback, given)


def _at(values: tuple[Drawn, ...], index: Any) -> tuple[Drawn, ...]:
    return tuple([value[index] if type(value) is np.ndarray else value for value in values])


def all_attempts(
    key: Key, slots: range, attempt: Attempt, fallback: tuple[Drawn, ...], given: tuple[Drawn, ...] = ()
) -> tuple[Drawn, tuple[Drawn, ...]]:
    """`first_accepted` for keys in arrays, in one call of `attempt`, with the slots along a last axis."""
    xp = namespace(key.high)
    accepted, values = attempt(
        *words(key.at((..., None)), np.asarray(slots, np.uint32)), *_at(given, (..., None))
    )
    first = xp.argmax(accepted, axis=-1, keepdims=True)
    found = xp.any(accepted, axis=-1)
    return found, tuple(
        to_int(xp.where(found, xp.take_along_axis(value, first, axis=-1)[..., 0], otherwise))
        for value, otherwise in zip(values, fallback, strict=True)
    )
