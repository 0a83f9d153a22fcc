"""Keys: values that fix a random transform's draw, on every backend alike.

A key is a NumPy array of two uint32 words, so it can be stored, or passed into `jax.jit`. These
functions give the same words as their namesakes in `jax.random`, and take JAX's keys too.
"""

from ._core import checks
from ._core.arrays import Array, is_traced
from ._core.keys import Key, KeyLike, as_key

__all__ = ["fold_in", "key", "split"]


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
    return as_key(key).fold_in(index).to_array()


def split(key: KeyLike, num: int = 2) -> Array:
    """`num` independent keys, one in each row. Row `i` is `fold_in(key, i)`.

    >>> first, second = ap.random.split(ap.random.key(7))
    >>> second
    array([ 195045567, 4062205631], dtype=uint32)
    """
    return as_key(key).per_sample(checks.integer("num", num)).to_array()


def _plain(value: Array) -> Array:
    return value.item() if getattr(value, "shape", None) == () else value
