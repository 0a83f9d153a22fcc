"""Biquad filters."""

from ..._core.varying import Varying
from ...functional.audio import biquads
from ..base import Transform

__all__ = [
    "AllpassBiquad",
    "BandBiquad",
    "BandpassBiquad",
    "BandrejectBiquad",
    "BassBiquad",
    "DeemphBiquad",
    "EqualizerBiquad",
    "HighpassBiquad",
    "LowpassBiquad",
    "RiaaBiquad",
    "TrebleBiquad",
]


class LowpassBiquad(Transform, function=biquads.lowpass_biquad):
    sample_rate: int
    cutoff_freq: Varying
    Q: Varying = 0.707


class HighpassBiquad(Transform, function=biquads.highpass_biquad):
    sample_rate: int
    cutoff_freq: Varying
    Q: Varying = 0.707


class BandpassBiquad(Transform, function=biquads.bandpass_biquad):
    sample_rate: int
    central_freq: Varying
    Q: Varying = 0.707
    const_skirt_gain: bool = False


class BandrejectBiquad(Transform, function=biquads.bandreject_biquad):
    sample_rate: int
    central_freq: Varying
    Q: Varying = 0.707


class AllpassBiquad(Transform, function=biquads.allpass_biquad):
    sample_rate: int
    central_freq: Varying
    Q: Varying = 0.707


class BandBiquad(Transform, function=biquads.band_biquad):
    sample_rate: int
    central_freq: Varying
    Q: Varying = 0.707
    noise: bool = False


class EqualizerBiquad(Transform, function=biquads.equalizer_biquad):
    sample_rate: int
    center_freq: Varying
    gain: Varying
    Q: Varying = 0.707


class BassBiquad(Transform, function=biquads.bass_biquad):
    sample_rate: int
    gain: Varying
    central_freq: Varying = 100.0
    Q: Varying = 0.707


class TrebleBiquad(Transform, function=biquads.treble_biquad):
    sample_rate: int
    gain: Varying
    central_freq: Varying = 3000
    Q: Varying = 0.707


class DeemphBiquad(Transform, function=biquads.deemph_biquad):
    sample_rate: int


class RiaaBiquad(Transform, function=biquads.riaa_biquad):
    sample_rate: int
