"""Cut, extend and regroup sequences. All but `ngram` also take numbers, on any backend."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array, as_array, fresh_copy, namespace, take
from ..._core.dtypes import INTEGERS, dtype_name, filled, item_size, name_of
from ..._core.keys import KeyLike
from ..stages import PerSample, transform
from ..stages.base import Values
from .strings import STRING, OnSample, Text, flat_items, flat_strings, string_array, string_vector

__all__ = ["add_token", "ngram", "sliding_window", "truncate", "truncate_sequence_pair"]


class OnSequences(PerSample):
    """Takes arrays of rank 1 or more. Python strings reach it without passing through a fixed width."""

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        arrays = tuple(map(_as_sequence, inputs))
        for x in arrays:
            if x.ndim == batch_axes:
                raise ValueError("expected a sequence, of rank 1 or more, got a scalar; tokenize text first")
        return super().apply(arrays, key, batch_axes)


def _as_sequence(x: Any) -> Array:
    if isinstance(x, list | tuple):
        items, shape = flat_items(x)
        if not items:  # NumPy would call it float, which no id can join.
            return np.empty(shape, np.int64)
        if any(issubclass(kind, str) for kind in set(map(type, items))):
            return string_array(*flat_strings(x))
    return as_array(x)


def _check_vector(batch_axes: int, x: Array) -> int:
    if x.ndim != batch_axes + 1:
        raise ValueError(f"expected a vector, of rank 1, got shape {tuple(x.shape[batch_axes:])}")
    return int(x.shape[-1])


def _first(count: int, x: Array) -> Array:
    if type(x) is np.ndarray:
        return x[..., :count].copy()
    return fresh_copy(x[..., : min(count, x.shape[-1])])


@transform
def truncate(x: Array, max_seq_len: int, *, key: KeyLike = None) -> Array:
    """Keep at most the first `max_seq_len` entries of the last axis.

    >>> F.truncate(np.array([4, 5, 6]), 2)
    array([4, 5])
    """
    count = checks.integer("max_seq_len", max_seq_len)
    return OnSequences(lambda batch_axes, x: _first(count, x))(x, key=key)


@transform
def truncate_sequence_pair(
    first: Array, second: Array, max_length: int, *, key: KeyLike = None
) -> tuple[Array, Array]:
    """Shorten two vectors to `max_length` in all, from the end of the longer one, or the second on a tie.

    >>> F.truncate_sequence_pair(np.array([1, 2, 3]), np.array([4, 5]), 3)
    (array([1, 2]), array([4]))
    """
    total = checks.integer("max_length", max_length)

    def shorten(batch_axes: int, first: Array, second: Array) -> tuple[Array, Array]:
        lengths = _check_vector(batch_axes, first), _check_vector(batch_axes, second)
        of_second = min(lengths[1], max(total // 2, total - lengths[0]))
        return _first(total - of_second, first), _first(of_second, second)

    result: tuple[Array, Array] = OnSequences(shorten, arity=2)(first, second, key=key)
    return result


@transform
def add_token(x: Array, token: str | int, begin: bool = True, *, key: KeyLike = None) -> Array:
    """Put `token` at the start, or the end, of a vector or of each row of a matrix.

    Args:
        token: A string for strings, or an id for integers.

    >>> F.add_token(["a", "b"], "[CLS]").tolist(), F.add_token(np.array([7]), 102, begin=False)
    (['[CLS]', 'a', 'b'], array([  7, 102]))
    """
    if not (isinstance(token, str) or checks.is_integer(token)):
        raise TypeError(f"token must be a string or an int, got {token!r:.80}")
    first = checks.flag("begin", begin)

    def add_string(batch_axes: int, x: Array) -> Array:
        if not (isinstance(x, np.ndarray) and (x.size == 0 or dtype_name(x) == "str")):
            raise TypeError(f"token {token!r} goes with strings, got an array of {name_of(x.dtype)}")
        if hasattr(x.dtype, "na_object"):  # The cast would spell out a missing value.
            flat_strings(x)
        result = np.empty((*x.shape[:-1], x.shape[-1] + 1), STRING)
        result[..., 0 if first else -1] = np.array(token, STRING)
        result[..., slice(1, None) if first else slice(-1)] = x
        return result

    def add_id(batch_axes: int, x: Array) -> Array:
        name = name_of(x.dtype)
        if name not in INTEGERS:
            raise TypeError(f"token {token} goes with integers, got an array of {name}")
        value = checks.integer(f"token, for an array of {name},", token, *INTEGERS[name])
        column = filled((*x.shape[:-1], 1), value, x, name, "token")
        return namespace(x).concat([column, x] if first else [x, column], axis=-1)

    return OnSequences(add_string if isinstance(token, str) else add_id)(x, key=key)


@transform
def sliding_window(x: Array, width: int, axis: int = 0, *, key: KeyLike = None) -> Array:
    """Every run of `width` neighbours in a vector, one to a row. Too short a vector gives shape (0,).

    Args:
        axis: 0 or -1, which mean the same for a vector.

    >>> F.sliding_window(np.array([1, 2, 3]), 2)
    array([[1, 2],
           [2, 3]])
    """
    checks.count("width", width)
    checks.integer("axis", axis, -1, 0)

    def slide(batch_axes: int, x: Array) -> Array:
        count = _check_vector(batch_axes, x) - width + 1
        if count < 1:
            return _first(0, x)
        shape = (*x.shape[:-1], count, width)
        limits.check_output(shape, max(8, x.itemsize if type(x) is np.ndarray else item_size(dtype_name(x))))
        positions = np.arange(count)[:, None] + np.arange(width)
        return namespace(x).reshape(take(x, positions.ravel(), batch_axes), shape)

    return OnSequences(slide)(x, key=key)


@transform
def ngram(
    tokens: Text,
    n: int | Sequence[int],
    left_pad: tuple[str, int] = ("", 0),
    right_pad: tuple[str, int] = ("", 0),
    separator: str = " ",
    *,
    key: KeyLike = None,
) -> Array:
    """Join every `n` neighbours in a vector of strings. An `n` for which it is too short gives one ''.

    Args:
        n: With a list, the results for each follow one another.
        left_pad: A token, and how many times to put it before the vector, which is at most `n - 1`.
        right_pad: Likewise, after it.

    >>> F.ngram(["a", "b", "c"], 2, left_pad=("_", 1)).tolist()
    ['_ a', 'a b', 'b c']
    """
    sizes = checks.one_or_more("n", n, checks.count)
    (left, before), (right, after) = _check_pad("left_pad", left_pad), _check_pad("right_pad", right_pad)
    join = checks.text("separator", separator).join

    def grams_of(x: Text) -> Array:
        tokens = string_vector(x)
        grams: list[str] = []
        for size in sizes:
            lead, trail = min(before, size - 1), min(after, size - 1)
            count = lead + len(tokens) + trail - size + 1
            if count < 1:
                grams.append("")
                continue
            limits.check_output((count, size), 8)
            padded = [left] * lead + tokens + [right] * trail
            grams += map(join, zip(*(padded[i : i + count] for i in range(size)), strict=True))
        return string_array(grams)

    return OnSample(grams_of)(tokens, key=key)


def _check_pad(name: str, value: Any) -> tuple[str, int]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        kind = ValueError if isinstance(value, str | list | tuple) else TypeError
        raise kind(f"{name} must be (token, width), got {value!r:.80}")
    return checks.text(f"{name}[0]", value[0]), checks.integer(f"{name}[1]", value[1])
