"""Change the level of a waveform."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, namespace
from ..._core.enums import FadeShape, GainType
from ..primitives.audio.constants import Constant
from ..primitives.audio.samples import clip_samples
from ..stages import Elementwise, Stage
from .arguments import amplitude_ratio
from .stage import as_float, on_rows

_RISES: dict[FadeShape, Callable[[Array], Array]] = {
    FadeShape.LINEAR: lambda t: t,
    FadeShape.QUARTER_SINE: lambda t: np.sin(t * np.pi / 2),
    FadeShape.HALF_SINE: lambda t: (1 - np.cos(t * np.pi)) / 2,
    FadeShape.LOGARITHMIC: lambda t: np.minimum(1 + np.log10(t + 0.1), 1),
    FadeShape.EXPONENTIAL: lambda t: t * 2 ** (t - 1),
}


def gain(waveform: Array, gain_db: float = 1.0) -> Array:
    """Amplify by `gain_db` decibels. Unlike `vol`, this does not limit the result.

    >>> F.gain([0.5, -0.01], 20)
    array([ 5. , -0.1])
    """
    return prepare_gain(gain_db)(waveform)


def prepare_gain(gain_db: float) -> Stage:
    ratio = amplitude_ratio("gain_db", gain_db)
    return Elementwise(lambda x: as_float(x) * ratio)


def vol(waveform: Array, gain: float, gain_type: GainType = GainType.AMPLITUDE) -> Array:
    """Amplify by a ratio of amplitudes, a ratio of powers or decibels, and limit to [-1, 1].

    >>> F.vol([0.25, -0.75], 2)
    array([ 0.5, -1. ])
    """
    return prepare_vol(gain, gain_type)(waveform)


def prepare_vol(gain: float, gain_type: GainType) -> Stage:
    if checks.member("gain_type", gain_type, GainType) is GainType.DB:
        ratio = amplitude_ratio("gain", gain)
    else:
        ratio = checks.number("gain", gain, low=0) ** (0.5 if gain_type is GainType.POWER else 1)
    return Elementwise(lambda x: clip_samples(as_float(x), ratio))


def dc_shift(waveform: Array, shift: float, limiter_gain: float | None = None) -> Array:
    """Add `shift`, from -2 to 2, and limit to [-1, 1].

    Args:
        limiter_gain: A small number, such as 0.05. Samples beyond `1 - abs(shift) + limiter_gain`, on the
            side of the shift, are then held at that threshold. None, 0 and `shift` itself mean no limiter.

    >>> F.dc_shift([0.0, 0.9], 0.25)
    array([0.25, 1.  ])
    """
    return prepare_dc_shift(shift, limiter_gain)(waveform)


def prepare_dc_shift(shift: float, limiter_gain: float | None) -> Stage:
    shift = checks.number("shift", shift, -2, 2)
    knee = 0 if limiter_gain is None else checks.number("limiter_gain", limiter_gain)
    if shift == 0 or knee in (0, shift):
        return Elementwise(lambda x: clip_samples(as_float(x), 1.0, shift))
    side, headroom = math.copysign(1, shift), abs(shift) - knee
    threshold, slope = 1 - headroom, knee / headroom if headroom else 0

    def limited(x: Array) -> Array:
        xp, samples = namespace(x), as_float(x)
        excess = side * samples - threshold
        held = side * (threshold + xp.minimum(slope * excess + abs(shift), 0.0))
        return clip_samples(xp.where(excess > 0, held, samples + shift))

    return Elementwise(limited)


def fade(
    waveform: Array, fade_in_len: int = 0, fade_out_len: int = 0, fade_shape: FadeShape = FadeShape.LINEAR
) -> Array:
    """Fade the first `fade_in_len` samples in and the last `fade_out_len` out. Both apply where they overlap.

    >>> F.fade(np.ones(6), 3, 2)
    array([0. , 0.5, 1. , 1. , 1. , 0. ])
    """
    return prepare_fade(fade_in_len, fade_out_len, fade_shape)(waveform)


def prepare_fade(fade_in_len: int, fade_out_len: int, fade_shape: FadeShape) -> Stage:
    lengths = {"fade_in_len": fade_in_len, "fade_out_len": fade_out_len}
    rising, falling = (checks.integer(name, value) for name, value in lengths.items())
    checks.member("fade_shape", fade_shape, FadeShape)

    def apply(rows: Array) -> Array:
        xp, length = namespace(rows), rows.shape[-1]
        for name, value in lengths.items():
            if value > length:
                raise ValueError(f"{name} must be at most the length of the waveform, {length}, got {value}")
        head, start = rows[:, :rising] * _ramp(fade_shape, rising, 0).like(rows), length - falling
        if start < rising:
            rows = xp.concat([head, rows[:, rising:]], axis=-1)
            head = rows[:, :start]
        tail = rows[:, start:] * _ramp(fade_shape, falling, 1).like(rows)
        return xp.concat([head, rows[:, head.shape[-1] : start], tail], axis=-1)

    return on_rows(apply)


@lru_cache(maxsize=16)
def _ramp(shape: FadeShape, length: int, start: int) -> Constant:
    return Constant(_RISES[shape](np.linspace(start, 1 - start, length)))
