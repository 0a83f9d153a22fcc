"""Keys as the library holds them: two 32-bit words."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import checks
from .arrays import Array, as_array, is_traced, namespace
from .dispatch import is_portable, primitive, trait
from .dtypes import INTEGERS, name_of
from .threefry import WORD, mix, mixer_of_ints, threefry

KeyLike: TypeAlias = Any

# The first counter word says what a block is for, so that no two uses of one key share bits.
FOLD_IN, DRAW, CHILD_PROCESS, GLOBAL_SEED, LAP, MEMBER_SEEDS, DATASET_STEP, ARGUMENT = range(8)

_ON_HOST = frozenset({int, np.ndarray})


class Key(NamedTuple):
    """One key as Python ints, a key per sample as NumPy vectors, or either as traced arrays."""

    high: Any
    low: Any

    @classmethod
    def from_seed(cls, seed: int) -> "Key":
        return cls(seed >> 32, seed & WORD)

    @property
    def is_single(self) -> bool:
        """Whether it is one key on the host, whose draws are Python numbers."""
        return type(self.high) is int

    @property
    def is_traced(self) -> bool:
        return type(self.high) is not int and is_traced(self.high)

    def block(self, domain: int, index: Any) -> tuple[Any, Any]:
        """The two words at a counter."""
        if type(self.high) is int and type(index) is int:
            return mixer_of_ints(is_portable())(self.high, self.low, domain, index, WORD)
        if {type(self.high), type(self.low), type(index)} <= _ON_HOST:
            high, low = np.asarray(self.high, np.uint32), np.asarray(self.low, np.uint32)
            return threefry(high, low, np.asarray(domain, np.uint32), np.asarray(index, np.uint32))
        xp = namespace(index if is_traced(index) else self.high) or np
        return threefry(*(_as_words(xp, value) for value in (*self, domain, index)))

    def fold_in(self, index: Any) -> "Key":
        return tuple.__new__(Key, self.block(FOLD_IN, index))

    def nth(self, position: int) -> "Key":
        """`fold_in` for a count that may outgrow 32 bits."""
        key = self.derive(LAP, position >> 32) if position > WORD else self
        return key.fold_in(position & WORD)

    def derive(self, domain: int, index: int) -> "Key":
        """A host key for another purpose. It loads no kernel, so it is safe while a process forks."""
        return Key(*mix(*self, domain, index, WORD))

    def per_sample(self, count: int) -> "Key":
        return self.fold_in(np.arange(count, dtype=np.uint32))

    def at(self, index: Any) -> "Key":
        """Some of the keys of a batch; for an int, the key of one sample."""
        high, low = self.high[index], self.low[index]
        return Key(int(high), int(low)) if isinstance(high, np.generic) else Key(high, low)

    def to_array(self) -> Array:
        """The form that users hold: uint32, with the words along the last axis."""
        if type(self.high) is int and type(self.low) is int:
            return np.array(self[:], np.uint32)  # NumPy reads a plain tuple sooner.
        xp = namespace(self.high) or np
        return xp.stack([_as_words(xp, word) for word in self], axis=-1)


def _as_words(xp: Any, value: Any) -> Array:
    return xp.asarray(np.uint32(value) if type(value) is int else value, dtype=xp.uint32)


@trait
def key_data(key: Any) -> Array:
    """The plain integers inside a library's key, on the host unless they are traced."""
    return np.from_dlpack(key, device="cpu") if namespace(key) not in (np, None) else key


def as_keys(keys: KeyLike) -> Key:
    """As `as_key`, or an array with a key along its last axis for each entry of the others."""
    data = None if namespace(keys) is None else as_array(key_data(keys))
    if data is not None and data.ndim > 1 and data.shape[-1] == 2 and name_of(data.dtype) == "uint32":
        return Key(data[..., 0], data[..., 1])
    return as_key(keys)


def as_key(key: KeyLike) -> Key:
    """Read one of our keys, a JAX key or an int."""
    if isinstance(key, Key):
        return key
    if checks.is_integer(key):
        return Key.from_seed(checks.seed("key", key))
    if namespace(key) is None:
        raise TypeError(f"key must be an int, an arrayprep.random.key or a JAX key, got {key!r:.80}")
    data = as_array(key_data(key))
    dtype, xp = name_of(data.dtype), namespace(data)
    if data.shape == (2,) and dtype == "uint32":
        return Key(data[0], data[1]) if is_traced(data) else Key(*data.tolist())
    if data.shape == () and dtype in INTEGERS:
        if not is_traced(data):
            return as_key(int(data))
        high = data >> 32 if dtype.endswith("64") else xp.zeros_like(data)
        return Key(xp.astype(high, xp.uint32), xp.astype(data, xp.uint32))
    raise TypeError(
        f"key must be a single key, which holds two uint32 words, got {dtype} of shape {tuple(data.shape)}"
    )


@primitive
def random_words(like: Array, key: Key, count: int) -> tuple[Array, Array]:
    """The words of the first `count` draws of each key, along a last axis.

    They are on the host unless the key is traced. A kernel makes them beside `like`.
    """
    return (key if key.is_single else key.at((..., None))).block(DRAW, np.arange(count, dtype=np.uint32))
