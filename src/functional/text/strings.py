"""Take in strings in any form, and hand them out as `StringDType`.

A fixed-width array would drop trailing NULs, and spend the longest string's width on every element.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Array, Shape, namespace
from ..._core.dtypes import name_of
from ..stages import ArrayStage, Stage
from ..stages.base import Values, wrap

# A string, a list of them at any depth, or a NumPy array of them.
Text: TypeAlias = Any

STRING = np.dtypes.StringDType()


def flat_items(x: Any) -> tuple[list[Any], Shape]:
    """The elements of `x` as Python values, and its shape."""
    if type(x) is not np.ndarray:
        if isinstance(x, str):
            return [str(x)], ()
        if namespace(x) not in (np, None):
            raise TypeError(f"expected strings, which live on the host, got an array of {name_of(x.dtype)}")
        x = np.array(x, object)
    return (x if x.ndim == 1 else x.ravel()).tolist(), x.shape


def flat_strings(x: Text, name: str = "the input") -> tuple[list[str], Shape]:
    items, shape = flat_items(x)
    if not (type(x) is str or (type(x) is np.ndarray and (x.dtype.kind == "U" or x.dtype == STRING))):
        for kind in set(map(type, items)):
            if not issubclass(kind, str):
                wrong = next(item for item in items if type(item) is kind)
                hint = "; decode bytes with to_str" if issubclass(kind, bytes) else ""
                hint = "; lists of different lengths go to batch" if kind is list else hint
                raise TypeError(f"{name} must hold only strings, got {wrong!r:.80}{hint}")
    return items, shape


def one_string(x: Text) -> str:
    if type(x) is str:
        return x
    items, shape = flat_strings(x)
    if shape:
        raise ValueError(f"a tokenizer takes one string, got shape {shape}; pass several to the op's batch")
    return items[0]


def string_vector(x: Text) -> list[str]:
    items, shape = flat_strings(x)
    if len(shape) != 1:
        raise ValueError(f"expected a vector of strings, of rank 1, got shape {shape}")
    return items


def string_array(items: list[str], shape: Shape | None = None) -> Array:
    try:
        array = np.array(items, STRING)
    except UnicodeEncodeError as error:
        raise _lone_surrogate(error) from None
    return array if shape is None else array.reshape(shape)


def code_points(text: str) -> NDArray[np.uint32]:
    try:
        return np.frombuffer(text.encode("utf-32-le"), "<u4")
    except UnicodeEncodeError as error:
        raise _lone_surrogate(error) from None


def _lone_surrogate(error: UnicodeEncodeError) -> ValueError:
    around = error.object[max(error.start - 30, 0) : error.start + 30]
    return ValueError(f"{around!r} holds a lone surrogate, so its source was decoded with the wrong encoding")


class OnSample(ArrayStage):
    """A function of one sample, which it gets as the user gave it."""

    arity: int | None = 1
    vectorised = False

    def __init__(self, function: Callable[[Text], Any]) -> None:
        self._function = function

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        return wrap(self._function(inputs[0]))


class OnPair(OnSample):
    """A function of one sample, or of each of a pair."""

    arity = None

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        if len(inputs) > 2:
            raise TypeError(f"this transform takes 1 input or a pair, got {len(inputs)}")
        return sum(map(wrap, map(self._function, inputs)), ())


class OnElements(ArrayStage):
    """A function of the strings of an array of any shape: `function(strings, shape)`."""

    def __init__(self, function: Callable[[list[str], Shape], Array]) -> None:
        self._function = function

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        return tuple([self._function(*flat_strings(x)) for x in inputs])


def rewriting(rewrite: Callable[[str], str]) -> Stage:
    return OnElements(lambda strings, shape: string_array(list(map(rewrite, strings)), shape))
