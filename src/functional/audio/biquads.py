"""The biquads of Robert Bristow-Johnson's "Audio EQ Cookbook" and of SoX. Results lie within [-1, 1]."""

# ruff: noqa: N803 (the argument `Q` is named as in MindSpore)

import cmath
import math
from collections.abc import Mapping
from typing import TypeVar

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..stages import transform
from .biquad_design import Design, Tuning, biquad_stage
from .iir import filter_stage

__all__ = [
    "allpass_biquad",
    "band_biquad",
    "bandpass_biquad",
    "bandreject_biquad",
    "bass_biquad",
    "deemph_biquad",
    "equalizer_biquad",
    "highpass_biquad",
    "lowpass_biquad",
    "riaa_biquad",
    "treble_biquad",
]

T = TypeVar("T")

# SoX's fits to the standard curves, by sample rate: a shelf as (Hz, slope, dB), and (zeros, poles).
_DEEMPHASIS = {44100: (5283, 0.4845, -9.477), 48000: (5356, 0.479, -9.62)}
_RIAA = {
    44100: ((-0.2014898, 0.923382), (0.7083149, 0.9924091)),
    48000: ((-0.1766069, 0.932159), (0.7396325, 0.993133)),
    88200: ((-0.1168735, 0.9648312), (0.8590646, 0.9964002)),
    96000: ((-0.1141486, 0.9676817), (0.8699137, 0.9966946)),
}


@transform
def lowpass_biquad(
    waveform: Array, sample_rate: int, cutoff_freq: Varying, Q: Varying = 0.707, *, key: KeyLike = None
) -> Array:
    """Weaken what is above `cutoff_freq` by 12 dB an octave.

    Args:
        Q: Above 0 and at most 1. A higher value makes a sharper knee; 0.707 is the sharpest without a peak.

    >>> F.lowpass_biquad(np.full(200, 0.5), 16000, 1000)[-2:].round(3)
    array([0.5, 0.5])
    """
    return biquad_stage(lambda t: ((0, 0, t.low), t.resonance), sample_rate, cutoff_freq=cutoff_freq, Q=Q)(
        waveform, key=key
    )


@transform
def highpass_biquad(
    waveform: Array, sample_rate: int, cutoff_freq: Varying, Q: Varying = 0.707, *, key: KeyLike = None
) -> Array:
    """Weaken what is below `cutoff_freq` by 12 dB an octave. `Q` is as in `lowpass_biquad`.

    >>> abs(F.highpass_biquad(np.full(200, 0.5), 16000, 1000)[-2:]).round(3)
    array([0., 0.])
    """
    return biquad_stage(lambda t: ((t.high, 0, 0), t.resonance), sample_rate, cutoff_freq=cutoff_freq, Q=Q)(
        waveform, key=key
    )


@transform
def bandpass_biquad(
    waveform: Array,
    sample_rate: int,
    central_freq: Varying,
    Q: Varying = 0.707,
    const_skirt_gain: bool = False,
    *,
    key: KeyLike = None,
) -> Array:
    """Keep a band around `central_freq`, about `central_freq / Q` wide.

    Args:
        const_skirt_gain: Give the centre a gain of `Q` instead of 1.

    >>> F.bandpass_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4::2].round(3)
    array([ 0.5, -0.5])
    """
    power = int(checks.flag("const_skirt_gain", const_skirt_gain))
    return biquad_stage(
        lambda t: ((0, t.width * t.quality**power, 0), t.resonance),
        sample_rate,
        central_freq=central_freq,
        Q=Q,
    )(waveform, key=key)


@transform
def bandreject_biquad(
    waveform: Array, sample_rate: int, central_freq: Varying, Q: Varying = 0.707, *, key: KeyLike = None
) -> Array:
    """Remove a band around `central_freq`, about `central_freq / Q` wide.

    >>> abs(F.bandreject_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4:]).round(3)
    array([0., 0., 0., 0.])
    """
    return biquad_stage(
        lambda t: ((t.high, 0, t.low), t.resonance), sample_rate, central_freq=central_freq, Q=Q
    )(waveform, key=key)


@transform
def allpass_biquad(
    waveform: Array, sample_rate: int, central_freq: Varying, Q: Varying = 0.707, *, key: KeyLike = None
) -> Array:
    """Keep every level, but shift the phases: by half a turn at `central_freq`.

    >>> F.allpass_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4::2].round(3)
    array([-0.5,  0.5])
    """
    return biquad_stage(
        lambda t: ((t.high, -t.width, t.low), t.resonance), sample_rate, central_freq=central_freq, Q=Q
    )(waveform, key=key)


@transform
def band_biquad(
    waveform: Array,
    sample_rate: int,
    central_freq: Varying,
    Q: Varying = 0.707,
    noise: bool = False,
    *,
    key: KeyLike = None,
) -> Array:
    """Resonate at `central_freq`, with two poles and no zeros, as SoX's `band` does.

    Args:
        noise: Keep the power of white noise, which suits percussion, instead of the level of the centre.

    >>> F.band_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4::2].round(3)
    array([ 0.5, -0.5])
    """
    checks.flag("noise", noise)

    def design(t: Tuning) -> Design:
        xp = draws.library(t.angle, t.quality)
        gap = -xp.expm1(-t.angle / t.quality)  # 1 - a2, which would lose its digits if it were subtracted.
        high, low = ((gap**2 + 8 * (1 - gap) * part) / (2 - gap) for part in (t.high, t.low))
        if noise:
            b0 = xp.sqrt(high * low * gap / (2 - gap))
        else:
            b0 = gap * xp.sqrt(gap**2 + 16 * (1 - gap) * t.high * t.low) / (2 - gap)
        return (b0, 2 * b0, b0), (high, 2 * gap, low)

    return biquad_stage(design, sample_rate, central_freq=central_freq, Q=Q)(waveform, key=key)


@transform
def equalizer_biquad(
    waveform: Array,
    sample_rate: int,
    center_freq: Varying,
    gain: Varying,
    Q: Varying = 0.707,
    *,
    key: KeyLike = None,
) -> Array:
    """Change the level of a band around `center_freq`, about `center_freq / Q` wide, by `gain` dB.

    >>> F.equalizer_biquad(np.tile([0.05, 0, -0.05, 0], 50), 16000, 4000, 20)[-4::2].round(3)
    array([ 0.5, -0.5])
    """

    def design(t: Tuning) -> Design:
        return (t.high, t.width * t.root, t.low), (t.high, t.width / t.root, t.low)

    return biquad_stage(design, sample_rate, center_freq=center_freq, Q=Q, gain=gain)(waveform, key=key)


@transform
def bass_biquad(
    waveform: Array,
    sample_rate: int,
    gain: Varying,
    central_freq: Varying = 100.0,
    Q: Varying = 0.707,
    *,
    key: KeyLike = None,
) -> Array:
    """Change the level of what is below `central_freq` by `gain` dB.

    >>> F.bass_biquad(np.full(4000, 0.05), 16000, 20)[-2:].round(3)
    array([0.5, 0.5])
    """
    return biquad_stage(_low_shelf, sample_rate, central_freq=central_freq, Q=Q, gain=gain)(waveform, key=key)


@transform
def treble_biquad(
    waveform: Array,
    sample_rate: int,
    gain: Varying,
    central_freq: Varying = 3000,
    Q: Varying = 0.707,
    *,
    key: KeyLike = None,
) -> Array:
    """Change the level of what is above `central_freq` by `gain` dB.

    >>> F.treble_biquad(np.tile([0.05, -0.05], 100), 16000, 20)[-2:].round(3)
    array([ 0.5, -0.5])
    """
    return biquad_stage(_high_shelf, sample_rate, central_freq=central_freq, Q=Q, gain=gain)(
        waveform, key=key
    )


def _low_shelf(t: Tuning) -> Design:
    return (t.high, t.width * t.root**0.5, t.low * t.root), (t.high, t.width / t.root**0.5, t.low / t.root)


def _high_shelf(t: Tuning) -> Design:
    return (t.high * t.root, t.width * t.root**0.5, t.low), (t.high / t.root, t.width / t.root**0.5, t.low)


@transform
def deemph_biquad(waveform: Array, sample_rate: int, *, key: KeyLike = None) -> Array:
    """Undo the treble boost of a compact disc or DAT that was made with pre-emphasis.

    Args:
        sample_rate: 44100 or 48000.

    >>> F.deemph_biquad(np.tile([0.9, -0.9], 100), 44100)[-2:].round(1)
    array([ 0.3, -0.3])
    """
    frequency, slope, gain = _for_rate(_DEEMPHASIS, sample_rate)
    root = 10 ** (gain / 40)
    quality = 1 / math.sqrt((root + 1 / root) * (1 / slope - 1) + 2)
    return biquad_stage(_high_shelf, sample_rate, central_freq=frequency, Q=quality, gain=gain)(
        waveform, key=key
    )


@transform
def riaa_biquad(waveform: Array, sample_rate: int, *, key: KeyLike = None) -> Array:
    """Apply the RIAA playback curve of vinyl records, which leaves 1 kHz as it is.

    Args:
        sample_rate: 44100, 48000, 88200 or 96000.

    >>> F.riaa_biquad(np.full(4000, 0.01), 44100)[-2:].round(1)
    array([0.1, 0.1])
    """
    zeros, poles = _for_rate(_RIAA, sample_rate)
    z = cmath.exp(2j * math.pi * 1000 / sample_rate)
    scale = abs(math.prod(z - pole for pole in poles) / math.prod(z - zero for zero in zeros))
    b, a = ((1, -sum(roots), math.prod(roots)) for roots in (zeros, poles))
    return filter_stage([scale * value for value in b], a)(waveform, key=key)


def _for_rate(designs: Mapping[int, T], sample_rate: int) -> T:
    if checks.count("sample_rate", sample_rate) not in designs:
        raise ValueError(f"sample_rate must be one of {', '.join(map(str, designs))}, got {sample_rate}")
    return designs[sample_rate]
