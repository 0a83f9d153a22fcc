"""Keys, the values that they draw on every backend alike, and distributions for the arguments of ops.

A key is a NumPy array of two uint32 words, so it can be stored, or passed into `jax.jit`. `key`, `fold_in`
and `split` give the same words as their namesakes in `jax.random`, and every function takes JAX's keys too.

Values come in the library and on the device of `like`; without it, as NumPy arrays, or as tracers if the key
is one. They are float32, int32 or bool. Whole numbers agree exactly between backends, and floats to rounding.
One key gives related values in any two calls, so `split` it. Several keys along leading axes each draw
for themselves, and those axes lead the result. An array among the parameters then leads with them too, as
values do in the draw of an op; a list is the same for every key.
"""

import math
from collections.abc import Sequence

import numpy as np

from ._core import checks, draws, limits, varying
from ._core.arrays import Array, Shape, as_array, beside, is_traced, namespace, take, upload
from ._core.distributions import Integers, LogUniform, Normal, OneOf, Uniform
from ._core.dtypes import cast
from ._core.exports import pickle_as
from ._core.keys import Key, KeyLike, as_key, as_keys, random_words
from ._core.streams import Stream

__all__ = [
    "Integers",
    "LogUniform",
    "Normal",
    "OneOf",
    "Uniform",
    "bernoulli",
    "choice",
    "fold_in",
    "integers",
    "key",
    "normal",
    "permutation",
    "split",
    "uniform",
]

pickle_as(__name__, Integers, LogUniform, Normal, OneOf, Uniform, Stream)


def key(seed: int) -> Array:
    """The key for an integer from 0 to 2**64 - 1.

    >>> ap.random.key(7)
    array([0, 7], dtype=uint32)
    """
    return (as_key(seed) if is_traced(seed) else Key.from_seed(checks.seed("seed", seed))).to_array()


def fold_in(key: KeyLike, data: int) -> Array:
    """A new key for an integer from 0 to 2**32 - 1, such as a step or a sample's index.

    >>> ap.random.fold_in(ap.random.key(7), 1)
    array([ 195045567, 4062205631], dtype=uint32)
    """
    index = data if is_traced(data) else checks.integer("data", _plain(data), 0, 2**32 - 1)
    return as_keys(key).fold_in(index).to_array()


def split(key: KeyLike, num: int = 2) -> Array:
    """`num` independent keys, one in each row. Row `i` is `fold_in(key, i)`.

    >>> first, second = ap.random.split(ap.random.key(7))
    >>> second
    array([ 195045567, 4062205631], dtype=uint32)
    """
    keys = as_keys(key)
    rows = np.arange(checks.integer("num", num), dtype=np.uint32)
    return keys.fold_in(rows.reshape(-1, *[1] * np.ndim(keys.high))).to_array()


def uniform(
    key: KeyLike, shape: checks.Size = (), low: Array = 0.0, high: Array = 1.0, *, like: Array = None
) -> Array:
    """Uniform values from `low` to `high`, which may be arrays that broadcast with `shape`.

    >>> ap.random.uniform(0, 2, -1, 1)
    array([..., ...], dtype=float32)
    """
    shape, (low, high) = _parameters(key, shape, low=low, high=high)
    _check_range("high - low", high - low, 0)
    return _scaled(draws.unit(_words(key, shape, like)[0]), low, high - low, like)


def normal(
    key: KeyLike, shape: checks.Size = (), mean: Array = 0.0, std: Array = 1.0, *, like: Array = None
) -> Array:
    """Normal values. `mean` and `std` may be arrays that broadcast with `shape`.

    >>> round(float(ap.random.normal(0, 10000, std=3).std()))
    3
    """
    shape, (mean, std) = _parameters(key, shape, mean=mean, std=std)
    _check_range("std", std, 0)
    return _scaled(draws.normal(*_words(key, shape, like)), mean, std, like)


def integers(
    key: KeyLike, shape: checks.Size = (), low: int = 0, high: int = 2, *, like: Array = None
) -> Array:
    """Whole numbers from `low` up to but excluding `high`.

    >>> sorted(set(ap.random.integers(0, 100, 1, 4).tolist()))
    [1, 2, 3]
    """
    return _placed(Integers(_plain(low), _plain(high))._from_words(*_words(key, shape, like)), like)


def bernoulli(key: KeyLike, shape: checks.Size = (), prob: Array = 0.5, *, like: Array = None) -> Array:
    """True with probability `prob`, which may be an array that broadcasts with `shape`.

    >>> round(float(ap.random.bernoulli(0, 10000, 0.3).mean()), 1)
    0.3
    """
    shape, [prob] = _parameters(key, shape, prob=prob)
    _check_range("prob", prob, 0, 1)
    return _placed(draws.happens(_words(key, shape, like)[0], prob), like)


def choice(
    key: KeyLike,
    shape: checks.Size = (),
    values: int | Array = 2,
    weights: Sequence[float] | None = None,
    *,
    like: Array = None,
) -> Array:
    """Entries along the first axis of `values`, or indices below it if it is an int, drawn with replacement.

    Args:
        weights: How likely each is, in any units. By default all are alike.

    >>> ap.random.choice(0, 3, [5, 6, 7], weights=[0, 1, 0])
    array([6, 6, 6])
    """
    table = None if checks.is_integer(values) else as_array(values)
    count = checks.count("the number of values", values if table is None else math.prod(table.shape[:1]))
    first, second = _words(key, shape, like)
    if weights is None:
        index = draws.evenly_below(first, second, count)
    else:
        shares = varying.weights("weights", weights, count)
        index = draws.weighted(first, shares)
    index = _placed(index, like)
    if table is None:
        return index
    table = upload(table, draws.anchor(index, table), "values")
    chosen = take(table, namespace(index).reshape(index, (-1,)), 0)
    return namespace(table).reshape(chosen, (*index.shape, *table.shape[1:]))


def permutation(key: KeyLike, shape: checks.Size, *, like: Array = None) -> Array:
    """The numbers below a length in a random order; for a longer shape, one such along each last axis.

    >>> sorted(ap.random.permutation(0, 4).tolist())
    [0, 1, 2, 3]
    """
    if not _lengths(shape):
        raise ValueError("shape must give the length to permute, got ()")
    first, second = _words(key, shape, like)
    xp = namespace(first)
    order = xp.argsort(second, axis=-1, stable=True)  # The second words break ties among the first.
    ranks = xp.argsort(xp.take_along_axis(first, order, axis=-1), axis=-1, stable=True)
    return _placed(cast(xp.take_along_axis(order, ranks, axis=-1), "int32"), like)


def _words(key: KeyLike, shape: checks.Size, like: Array) -> tuple[Array, Array]:
    keys = as_keys(key)
    lengths = _lengths(shape)
    whole = (*np.shape(keys.high), *lengths)
    limits.check_output(whole, 4)
    if like is not None and namespace(like) is None:
        raise TypeError(f"like must be an array, got {like!r:.80}")
    first, second = random_words(like, keys, checks.integer("the size of shape", math.prod(lengths)))
    return first.reshape(whole), second.reshape(whole)


def _lengths(shape: checks.Size) -> Shape:
    is_scalar = checks.is_sequence(shape) and not np.size(shape)
    return () if is_scalar else checks.one_or_more("shape", shape, checks.integer)


def _parameters(key: KeyLike, shape: checks.Size, **given: Array) -> tuple[Shape, list[Array]]:
    """The shape that each key draws, so that no two entries share a draw, and the parameters lined up."""
    keys, arrays = np.shape(as_keys(key).high), {}
    for name, value in given.items():
        if isinstance(value := _plain(value), list | tuple):
            arrays[name] = np.asarray(value, np.float32)[(None,) * len(keys)]
        elif namespace(value) is None:
            given[name] = checks.number(name, value)
        elif tuple(value.shape[: len(keys)]) == keys or not value.ndim:
            arrays[name] = cast(value, "float32")
        else:
            raise ValueError(
                f"for keys of shape {keys}, {name} must begin with those axes, got {tuple(value.shape)}. "
                "Give values that all keys share as a list"
            )
    lengths = np.broadcast_shapes(_lengths(shape), *(x.shape[len(keys) :] for x in arrays.values()))
    for name, x in arrays.items():
        gap = [1] * (len(keys) + len(lengths) - x.ndim)
        given[name] = namespace(x).reshape(x, (*x.shape[: len(keys)], *gap, *x.shape[len(keys) :]))
    return lengths, draws.together(*given.values())


def _check_range(name: str, values: Array, low: float, high: float = math.inf) -> None:
    """Values on a device are not checked, since that would wait for it."""
    if draws.is_number(values):
        checks.number(name, values, low, high)
    elif isinstance(values, np.ndarray) and values.size:
        for extreme in values.min(), values.max():
            checks.number(name, extreme, low, high)


def _scaled(values: Array, shift: Array, scale: Array, like: Array) -> Array:
    near = draws.anchor(values, shift, scale, *([] if like is None else [like]))
    shift, scale = (x if draws.is_number(x) else beside(x, near) for x in (shift, scale))
    return _placed(beside(values, near) * scale + shift, like)


def _placed(values: Array, like: Array) -> Array:
    values = as_array(values)
    return values if like is None or is_traced(values) else beside(values, like)


def _plain(value: Array) -> Array:
    is_scalar = getattr(value, "shape", None) == () and not varying.is_live(value)
    return value.item() if is_scalar and hasattr(value, "item") else value
