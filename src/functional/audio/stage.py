"""What every audio transform does first: check the axes and the dtype of its input."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from ..._core.arrays import Array, as_array, namespace
from ..._core.dtypes import FLOATS, REALS, cast, dtype_name
from ..primitives.audio.samples import from_pairs, to_pairs
from ..stages import Stage
from ..stages.base import Values, quietly

Axes: TypeAlias = tuple[str, ...]

WAVEFORM = ("time",)
SPECTROGRAM = ("freq", "time")


class Call(NamedTuple):
    """`batch_axes` is 1 for a batch and 0 for a sample. A random stage has a key for each sample."""

    batch_axes: int
    key: Any


class AudioStage(Stage):
    """Runs `function(x, call)` on each input, all with the same draw."""

    def __init__(self, function: Callable[[Array, Call], Any], *, random: bool = False) -> None:
        self.function = function
        self.random = random

    def one(self, inputs: Values, key: Any) -> Values:
        return self._run(inputs, Call(0, key))

    def stacked(self, inputs: Values, keys: Any) -> Values:
        # Some libraries' transforms and reductions refuse an empty batch.
        return self._run(inputs, Call(1, keys)) if inputs[0].shape[0] else self.each(inputs, keys)

    @quietly
    def _run(self, inputs: Values, call: Call) -> Values:
        results = [self.function(as_array(x), call) for x in inputs]
        return tuple(y for result in results for y in (result if isinstance(result, tuple) else [result]))


def on_rows(process: Callable[[Array], Array], axes: Axes = WAVEFORM) -> AudioStage:
    """A stage that hands `process` floats with `axes`, and one axis before those for all the leading ones."""
    return AudioStage(lambda x, call: by_rows(process, floats(x, call, axes), len(axes)))


def by_rows(process: Callable[[Array], Array], x: Array, kept: int = 1) -> Array:
    """Merge all but the last `kept` axes into one for `process`, and split that axis of its result."""
    xp = namespace(x)
    leading = x.shape[: x.ndim - kept]
    result = process(xp.reshape(x, (math.prod(leading), *x.shape[x.ndim - kept :])))
    return xp.reshape(result, (*leading, *result.shape[1:]))


def as_float(x: Array) -> Array:
    """float64 stays, and other real numbers become float32. Integers are not rescaled."""
    name = dtype_name(x)
    if name not in REALS:
        raise TypeError(f"expected an array of real numbers, got dtype {name}")
    return cast(x, "float64" if name == "float64" else "float32")


def floats(x: Array, call: Call, axes: Axes = WAVEFORM) -> Array:
    """`as_float`, for samples that must have `axes`."""
    _check_rank(x, call, axes)
    return as_float(x)


def require_floats(x: Array) -> Array:
    if dtype_name(x) not in FLOATS:
        raise TypeError(
            f"the waveform must be of a float dtype, got {dtype_name(x)}. Scale it to [-1, 1] first; for "
            "16-bit samples, divide by 32768"
        )
    return x


def keeping_half(result: Array, x: Array) -> Array:
    """`result` in the dtype of `x`, if that is a 16-bit float."""
    return cast(result, dtype_name(x)) if dtype_name(x) in ("float16", "bfloat16") else result


def is_complex(x: Array) -> bool:
    return dtype_name(x).startswith("complex")


def complex_numbers(x: Array, call: Call, axes: Axes = ()) -> Array:
    """A complex array as it is, or a real one with a last axis of (real, imaginary) as complex."""
    if is_complex(x):
        _check_rank(x, call, axes)
        return x
    if x.ndim - call.batch_axes <= len(axes) or x.shape[-1] != 2:
        raise ValueError(
            f"expected complex numbers: a complex dtype, or real pairs of shape "
            f"({', '.join(['...', *axes, '2'])}), got shape {tuple(x.shape[call.batch_axes :])}"
        )
    return from_pairs(as_float(x))


def in_form_of(numbers: Array, x: Array) -> Array:
    """Complex `numbers`, as pairs if `x` is."""
    return numbers if is_complex(x) else to_pairs(numbers)


def _check_rank(x: Array, call: Call, axes: Axes) -> None:
    if x.ndim - call.batch_axes < len(axes):
        raise ValueError(
            f"expected an array of shape (..., {', '.join(axes)}), of rank {len(axes)} or more, got shape "
            f"{tuple(x.shape[call.batch_axes :])}"
        )
