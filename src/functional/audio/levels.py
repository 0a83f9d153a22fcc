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
from ..primitives.audio.padded import along_first, read_from
from ..primitives.audio.samples import clip_samples, energies, excerpt, peaks
from ..stages import map_values, transform
from ..stages.action import toss
from .arguments import amplitude_ratio, check_decibels
from .extents import length_of
from .stage import as_factor, as_samples, map_audio, on_rows, per_row, scale_and_clip

__all__ = ["dc_shift", "fade", "gain", "peak_normalize", "random_polarity", "rms_normalize", "vol"]

_SILENCE = 1e-30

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


@transform
def random_polarity(waveform: Array, prob: Varying = 0.5, *, key: KeyLike) -> Array:
    """With probability `prob`, change the sign of every sample.

    >>> F.random_polarity([0.5, -0.25], 1.0, key=0)
    array([-0.5 ,  0.25])
    """
    stage = map_audio(
        lambda x, applied: x * (1 - 2 * as_factor(applied, x)), toss, prob=varying.probability("prob", prob)
    )
    return stage.timed()(waveform, key=key)


@transform
def peak_normalize(waveform: Array, level_db: Varying = 0.0, *, key: KeyLike = None) -> Array:
    """Scale a clip so that the largest magnitude in any channel is `level_db` above 1. Silence stays silent.

    >>> F.peak_normalize([0.25, -0.5])
    array([ 0.5, -1. ])
    """

    def apply(x: Array, batch_axes: int, level_db: Drawn) -> Array:
        if 0 in x.shape:
            return x
        return x * ratio(
            as_factor(amplitude_ratio(level_db), x), along_first(peaks(_clips(x, batch_axes)), x)
        )

    return map_audio(apply, level_db=check_decibels("level_db", level_db)).timed()(waveform, key=key)


@transform
def rms_normalize(waveform: Array, level_db: Varying = -20.0, *, key: KeyLike = None) -> Array:
    """As `peak_normalize`, for the root mean square of all the samples. The result is not limited.

    >>> F.rms_normalize([3.0, -3.0]).round(6)
    array([ 0.1, -0.1])
    """

    def apply(x: Array, batch_axes: int, lengths: Array | None, level_db: Drawn) -> Array:
        count = as_factor(length_of(x, lengths), x) * math.prod(x.shape[batch_axes:-1])
        return x * (
            ratio(count, energy_of(x, batch_axes), root=True) * as_factor(amplitude_ratio(level_db), x)
        )

    return map_audio(apply, level_db=check_decibels("level_db", level_db))(waveform, key=key)


def _clips(x: Array, batch_axes: int) -> Array:
    return namespace(x).reshape(x, (math.prod(x.shape[:batch_axes]), math.prod(x.shape[batch_axes:])))


def energy_of(x: Array, batch_axes: int) -> Array:
    """The sum of the squares of each clip, ready to broadcast against it."""
    return along_first(energies(_clips(x, batch_axes)), x)


def ratio(wanted: Drawn, measured: Array, *, root: bool = False) -> Array:
    """`wanted / measured` or its square root, but 0 for silence. Its gradient is finite there."""
    xp = namespace(measured)
    silent = (measured < _SILENCE) | (wanted == 0)
    wanted, measured = (xp.where(silent, xp.ones_like(measured), value) for value in (wanted, measured))
    return xp.where(silent, 0.0, xp.sqrt(wanted) / xp.sqrt(measured) if root else wanted / measured)
