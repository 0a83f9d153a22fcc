"""Change the level of a waveform."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..._core import checks, draws, varying
from ..._core.arrays import Array, namespace
from ..._core.draws import Drawn
from ..._core.enums import FadeShape, GainType
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..primitives.audio.constants import Constant
from ..primitives.audio.padded import read_from
from ..primitives.audio.samples import clip_samples, excerpt
from ..stages import map_values, transform
from .arguments import amplitude_ratio, check_decibels
from .stage import as_factor, as_samples, on_rows, per_row, scale_and_clip

__all__ = ["dc_shift", "fade", "gain", "vol"]

_RISES: dict[FadeShape, Callable[[Array], Array]] = {
    FadeShape.LINEAR: lambda t: t,
    FadeShape.QUARTER_SINE: lambda t: np.sin(t * np.pi / 2),
    FadeShape.HALF_SINE: lambda t: (1 - np.cos(t * np.pi)) / 2,
    FadeShape.LOGARITHMIC: lambda t: np.minimum(1 + np.log10(t + 0.1), 1),
    FadeShape.EXPONENTIAL: lambda t: t * 2 ** (t - 1),
}


@transform
def gain(waveform: Array, gain_db: Varying = 1.0, *, key: KeyLike = None) -> Array:
    """Amplify by `gain_db` decibels. Unlike `vol`, this does not limit the result.

    >>> F.gain([0.5, -0.01], 20)
    array([ 5. , -0.1])
    """

    def amplified(x: Array, gain_db: Drawn) -> Array:
        samples = as_samples(x)
        return samples * as_factor(amplitude_ratio(gain_db), samples)

    return map_values(amplified, gain_db=check_decibels("gain_db", gain_db)).timed()(waveform, key=key)


@transform
def vol(
    waveform: Array, gain: Varying, gain_type: GainType = GainType.AMPLITUDE, *, key: KeyLike = None
) -> Array:
    """Amplify by a ratio of amplitudes, a ratio of powers or decibels, and limit to [-1, 1].

    >>> F.vol([0.25, -0.75], 2)
    array([ 0.5, -1. ])
    """
    in_decibels = checks.member("gain_type", gain_type, GainType) is GainType.DB
    power = 0.5 if gain_type is GainType.POWER else 1

    def amplified(x: Array, gain: Drawn) -> Array:
        return scale_and_clip(
            as_samples(x), amplitude_ratio(gain) if in_decibels else draws.widened(gain) ** power
        )

    gain = check_decibels("gain", gain) if in_decibels else varying.number("gain", gain, low=0)
    return map_values(amplified, gain=gain).timed()(waveform, key=key)


@transform
def dc_shift(
    waveform: Array, shift: Varying, limiter_gain: Varying | None = None, *, key: KeyLike = None
) -> Array:
    """Add `shift`, from -2 to 2, and limit to [-1, 1].

    Args:
        limiter_gain: A small number, such as 0.05. Samples beyond `1 - abs(shift) + limiter_gain`, on the
            side of the shift, are then held at that threshold. None, 0 and `shift` itself mean no limiter.

    >>> F.dc_shift([0.0, 0.9], 0.25)
    array([0.25, 1.  ])
    """
    shift = varying.number("shift", shift, -2, 2)
    knee = 0 if limiter_gain is None else varying.number("limiter_gain", limiter_gain)
    return map_values(_shifted, shift=shift, limiter_gain=knee).timed()(waveform, key=key)


def _shifted(x: Array, shift: Drawn, limiter_gain: Drawn) -> Array:
    xp, samples = namespace(x), as_samples(x)
    shift, knee = as_factor(shift, samples), as_factor(limiter_gain, samples)
    limits = (shift != 0) & (knee != 0) & (knee != shift)
    if limits is False:
        return scale_and_clip(samples, 1.0, shift)
    side, headroom = 1 - 2 * as_factor(shift < 0, samples), abs(shift) - knee
    threshold, slope = 1 - headroom, knee / draws.where(headroom == 0, math.inf, headroom)
    excess = side * samples - threshold
    held = side * (threshold + xp.minimum(slope * excess + abs(shift), 0.0))
    return clip_samples(xp.where((excess > 0) & limits, held, samples + shift))


@transform
def fade(
    waveform: Array,
    fade_in_len: int = 0,
    fade_out_len: int = 0,
    fade_shape: FadeShape = FadeShape.LINEAR,
    *,
    key: KeyLike = None,
) -> Array:
    """Fade the first `fade_in_len` samples in and the last `fade_out_len` out. Both apply where they overlap.

    >>> F.fade(np.ones(6), 3, 2)
    array([0. , 0.5, 1. , 1. , 1. , 0. ])
    """
    given = {"fade_in_len": fade_in_len, "fade_out_len": fade_out_len}
    rising, falling = (checks.integer(name, value) for name, value in given.items())
    checks.member("fade_shape", fade_shape, FadeShape)

    def of_clips(rows: Array, lengths: Array) -> Array:
        """A fade may be longer than a clip, which then gets the part that is nearest its end."""
        width = rows.shape[-1]
        cut_in = excerpt(_ramp(fade_shape, rising, 0).like(rows) - 1, 0, width)
        cut_out = namespace(rows).broadcast_to(
            _ramp(fade_shape, falling, 1).like(rows) - 1, (rows.shape[0], falling)
        )
        return (
            rows
            * (1 + cut_in)
            * (1 + read_from(cut_out, falling - lengths, width, per_row(falling, rows), False))
        )

    def apply(rows: Array, lengths: Array | None) -> Array:
        if lengths is not None:
            return of_clips(rows, lengths)
        xp, length = namespace(rows), rows.shape[-1]
        for name, value in given.items():
            if value > length:
                raise ValueError(f"{name} must be at most the length of the waveform, {length}, got {value}")
        head, start = rows[:, :rising] * _ramp(fade_shape, rising, 0).like(rows), length - falling
        if start < rising:
            rows = xp.concat([head, rows[:, rising:]], axis=-1)
            head = rows[:, :start]
        tail = rows[:, start:] * _ramp(fade_shape, falling, 1).like(rows)
        return xp.concat([head, rows[:, head.shape[-1] : start], tail], axis=-1)

    return on_rows(apply)(waveform, key=key)


@lru_cache(maxsize=16)
def _ramp(shape: FadeShape, length: int, start: int) -> Constant:
    return Constant(_RISES[shape](np.linspace(start, 1 - start, length)))
