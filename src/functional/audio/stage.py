"""What every audio transform does first: check the axes and the dtype of its input."""

import inspect
import math
from collections.abc import Callable
from typing import Any, Self, TypeAlias

import numpy as np

from ..._core import draws
from ..._core.arrays import Array, beside, namespace
from ..._core.draws import Drawn
from ..._core.dtypes import FLOATS, REALS, cast, dtype_name
from ..primitives.audio.padded import along_first
from ..primitives.audio.samples import clip_samples, from_pairs, to_pairs
from ..stages import Sample
from ..stages.action import Action, Drawing
from ..stages.base import Values, ValueStage, quietly

Axes: TypeAlias = tuple[str, ...]

WAVEFORM = ("time",)
SPECTROGRAM = ("freq", "time")


class AudioStage(ValueStage):
    """Runs `apply(x, ...)` on each input, all with the same draw."""

    def __init__(self, apply: Callable[..., Any], draw: Drawing | None = None, **arguments: Any) -> None:
        super().__init__(Action(apply, draw, arguments))
        if self.timing:
            self.timed()

    def timed(self, lengths: Callable[..., Array] | None = None, **axes: Any) -> Self:
        return super().timed(lengths, **{"reads": -1, **axes})

    def takes_stack(self, batch: Sample) -> bool:
        return batch.size > 0  # Some libraries' transforms and reductions refuse an empty batch.

    @quietly
    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        return super().apply(inputs, key, batch_axes)


class _OnFloats(AudioStage):
    def _inputs(self, x: Array, key: Any, batch_axes: int, *others: Any) -> tuple[Array, dict[str, Any]]:
        return super()._inputs(floats(x, batch_axes), key, batch_axes, *others)


def map_audio(apply: Callable[..., Array], draw: Drawing | None = None, **arguments: Any) -> AudioStage:
    """As `map_values`, for waveforms or spectrograms: `apply` gets floats, with time along the last axis."""
    return _OnFloats(apply, draw, **arguments)


def on_rows(process: Callable[..., Array], axes: Axes = WAVEFORM) -> AudioStage:
    """A stage that hands `process` floats with `axes`, and one axis before those for all the leading ones.

    If it names `lengths`, it also gets that of each row, or None.
    """
    if "lengths" not in inspect.signature(process).parameters:
        return AudioStage(lambda x, batch_axes: by_rows(process, floats(x, batch_axes, axes), len(axes)))

    def apply(x: Array, batch_axes: int, lengths: Array | None) -> Array:
        x = floats(x, batch_axes, axes)
        return by_rows(lambda rows: process(rows, per_row(lengths, x, len(axes))), x, len(axes))

    return AudioStage(apply)


def per_clip(values: Drawn, x: Array) -> Array:
    """A number, or one for each clip, as an array that broadcasts against `x`."""
    if draws.is_number(values):
        return along_first(
            beside(np.int32(values), x) if isinstance(values, int) else beside(values, x, x.dtype), x
        )
    return along_first(values, x)


def per_row(values: Drawn, x: Array, kept: int = 1) -> Any:
    """A number, or one for each clip, as a column with one for each of the rows that `by_rows` makes."""
    if values is None:
        return None
    xp, leading = namespace(x), x.shape[: x.ndim - kept]
    return xp.reshape(
        xp.broadcast_to(per_clip(values, x), (*leading, *[1] * kept)), (math.prod(leading), *[1] * kept)
    )


def by_rows(process: Callable[[Array], Array], x: Array, kept: int = 1) -> Array:
    """Merge all but the last `kept` axes into one for `process`, and split that axis of its result."""
    xp = namespace(x)
    leading = x.shape[: x.ndim - kept]
    result = process(xp.reshape(x, (math.prod(leading), *x.shape[x.ndim - kept :])))
    return xp.reshape(result, (*leading, *result.shape[1:]))


def as_samples(x: Array) -> Array:
    """float64 stays, and other real numbers become float32. Integers are not rescaled."""
    name = dtype_name(x)
    if name not in REALS:
        raise TypeError(f"expected an array of real numbers, got dtype {name}")
    return cast(x, "float64" if name == "float64" else "float32")


def as_factor(value: Drawn, samples: Array) -> Drawn:
    """A value of a stage in the dtype of `samples`, unless it is a plain number."""
    return value if draws.is_number(value) else cast(value, dtype_name(samples))


def scale_and_clip(samples: Array, scale: Drawn = 1.0, shift: Drawn = 0.0) -> Array:
    """`clip_samples`, for values of a stage."""
    if draws.anchor(scale, shift) is None:
        return clip_samples(samples, scale, shift)
    return clip_samples(samples * as_factor(scale, samples) + as_factor(shift, samples))


def floats(x: Array, batch_axes: int, axes: Axes = WAVEFORM) -> Array:
    """`as_samples`, for samples that must have `axes`."""
    check_rank(x, batch_axes, axes)
    return as_samples(x)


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


def complex_numbers(x: Array, batch_axes: int, axes: Axes = ()) -> Array:
    """A complex array as it is, or a real one with a last axis of (real, imaginary) as complex."""
    if is_complex(x):
        check_rank(x, batch_axes, axes)
        return x
    if x.ndim - batch_axes <= len(axes) or x.shape[-1] != 2:
        raise ValueError(
            f"expected complex numbers: a complex dtype, or real pairs of shape "
            f"({', '.join(['...', *axes, '2'])}), got shape {tuple(x.shape[batch_axes:])}"
        )
    return from_pairs(as_samples(x))


def time_of_complex(x: Array) -> int:
    return -1 if is_complex(x) else -2


def in_form_of(numbers: Array, x: Array) -> Array:
    """Complex `numbers`, as pairs if `x` is."""
    return numbers if is_complex(x) else to_pairs(numbers)


def check_rank(x: Array, batch_axes: int, axes: Axes) -> None:
    if x.ndim - batch_axes < len(axes):
        raise ValueError(
            f"expected an array of shape (..., {', '.join(axes)}), of rank {len(axes)} or more, got shape "
            f"{tuple(x.shape[batch_axes:])}"
        )
