"""Biquads that pass some frequencies and stop others. They take floats, and limit the result to [-1, 1]."""

# ruff: noqa: N803 (the argument `Q` is named as in MindSpore)

import math

from ..._core import checks
from ..._core.arrays import Array
from ..stages import Stage
from .filtering import filter_stage
from .tuning import Tuning


def lowpass_biquad(waveform: Array, sample_rate: int, cutoff_freq: float, Q: float = 0.707) -> Array:
    """Weaken what is above `cutoff_freq` by 12 dB an octave.

    Args:
        Q: Above 0 and at most 1. A higher value makes a sharper knee; 0.707 is the sharpest without a peak.

    >>> F.lowpass_biquad(np.full(200, 0.5), 16000, 1000)[-2:].round(3)
    array([0.5, 0.5])
    """
    return prepare_lowpass_biquad(sample_rate, cutoff_freq, Q)(waveform)


def prepare_lowpass_biquad(sample_rate: int, cutoff_freq: float, Q: float) -> Stage:
    tuning = Tuning.checked(sample_rate, "cutoff_freq", cutoff_freq, Q)
    edge = (1 - tuning.cos) / 2
    return tuning.with_zeros(edge, 2 * edge, edge)


def highpass_biquad(waveform: Array, sample_rate: int, cutoff_freq: float, Q: float = 0.707) -> Array:
    """Weaken what is below `cutoff_freq` by 12 dB an octave. `Q` is as in `lowpass_biquad`.

    >>> abs(F.highpass_biquad(np.full(200, 0.5), 16000, 1000)[-2:]).round(3)
    array([0., 0.])
    """
    return prepare_highpass_biquad(sample_rate, cutoff_freq, Q)(waveform)


def prepare_highpass_biquad(sample_rate: int, cutoff_freq: float, Q: float) -> Stage:
    tuning = Tuning.checked(sample_rate, "cutoff_freq", cutoff_freq, Q)
    edge = (1 + tuning.cos) / 2
    return tuning.with_zeros(edge, -2 * edge, edge)


def bandpass_biquad(
    waveform: Array, sample_rate: int, central_freq: float, Q: float = 0.707, const_skirt_gain: bool = False
) -> Array:
    """Keep a band around `central_freq`, about `central_freq / Q` wide.

    Args:
        const_skirt_gain: Give the centre a gain of `Q` instead of 1.

    >>> F.bandpass_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4::2].round(3)
    array([ 0.5, -0.5])
    """
    return prepare_bandpass_biquad(sample_rate, central_freq, Q, const_skirt_gain)(waveform)


def prepare_bandpass_biquad(sample_rate: int, central_freq: float, Q: float, const_skirt_gain: bool) -> Stage:
    tuning = Tuning.checked(sample_rate, "central_freq", central_freq, Q)
    edge = tuning.alpha * (tuning.quality if checks.flag("const_skirt_gain", const_skirt_gain) else 1)
    return tuning.with_zeros(edge, 0, -edge)


def bandreject_biquad(waveform: Array, sample_rate: int, central_freq: float, Q: float = 0.707) -> Array:
    """Remove a band around `central_freq`, about `central_freq / Q` wide.

    >>> abs(F.bandreject_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4:]).round(3)
    array([0., 0., 0., 0.])
    """
    return prepare_bandreject_biquad(sample_rate, central_freq, Q)(waveform)


def prepare_bandreject_biquad(sample_rate: int, central_freq: float, Q: float) -> Stage:
    tuning = Tuning.checked(sample_rate, "central_freq", central_freq, Q)
    return tuning.with_zeros(1, -2 * tuning.cos, 1)


def allpass_biquad(waveform: Array, sample_rate: int, central_freq: float, Q: float = 0.707) -> Array:
    """Keep every level, but shift the phases: by half a turn at `central_freq`.

    >>> F.allpass_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4::2].round(3)
    array([-0.5,  0.5])
    """
    return prepare_allpass_biquad(sample_rate, central_freq, Q)(waveform)


def prepare_allpass_biquad(sample_rate: int, central_freq: float, Q: float) -> Stage:
    tuning = Tuning.checked(sample_rate, "central_freq", central_freq, Q)
    return tuning.with_zeros(1 - tuning.alpha, -2 * tuning.cos, 1 + tuning.alpha)


def band_biquad(
    waveform: Array, sample_rate: int, central_freq: float, Q: float = 0.707, noise: bool = False
) -> Array:
    """Resonate at `central_freq`, with two poles and no zeros, as SoX's `band` does.

    Args:
        noise: Keep the power of white noise, which suits percussion, instead of the level of the centre.

    >>> F.band_biquad(np.tile([0.5, 0, -0.5, 0], 50), 16000, 4000)[-4::2].round(3)
    array([ 0.5, -0.5])
    """
    return prepare_band_biquad(sample_rate, central_freq, Q, noise)(waveform)


def prepare_band_biquad(sample_rate: int, central_freq: float, Q: float, noise: bool) -> Stage:
    tuning = Tuning.checked(sample_rate, "central_freq", central_freq, Q)
    a2 = math.exp(-tuning.angle / tuning.quality)
    a1 = -4 * a2 * tuning.cos / (1 + a2)
    if checks.flag("noise", noise):
        squared_gain = ((1 + a2) ** 2 - a1**2) * (1 - a2) / (1 + a2)
    else:
        squared_gain = (1 - a2) ** 2 * (1 + a1 * tuning.cos / (1 + a2))
    return filter_stage((math.sqrt(max(squared_gain, 0)), 0, 0), (1, a1, a2))
