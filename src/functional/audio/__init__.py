"""Audio transforms. Waveforms are (..., time), and spectrograms (..., freq, time)."""

from .activity import vad
from .banks import create_dct, linear_fbanks, melscale_fbanks
from .cepstra import lfcc, mfcc
from .decibels import amplitude_to_db, db_to_amplitude
from .distorting import contrast, overdrive
from .equalizing import bass_biquad, deemph_biquad, equalizer_biquad, riaa_biquad, treble_biquad
from .features import compute_deltas, sliding_window_cmn
from .files import read_audio, write_audio
from .filtering import biquad, filtfilt, lfilter
from .inverting import griffin_lim, inverse_spectrogram
from .levels import dc_shift, fade, gain, vol
from .masking import frequency_masking, mask_along_axis, mask_along_axis_iid, time_masking
from .mels import inverse_mel_scale, mel_scale, mel_spectrogram
from .passing import (
    allpass_biquad,
    band_biquad,
    bandpass_biquad,
    bandreject_biquad,
    highpass_biquad,
    lowpass_biquad,
)
from .pitch import detect_pitch_frequency
from .polar import angle, complex_norm, magphase
from .quantizing import dither, mu_law_decoding, mu_law_encoding
from .resampling import resample
from .spectra import spectral_centroid, spectrogram
from .stretching import phase_vocoder, pitch_shift, time_stretch
from .sweeping import flanger, phaser

__all__ = [
    "allpass_biquad",
    "amplitude_to_db",
    "angle",
    "band_biquad",
    "bandpass_biquad",
    "bandreject_biquad",
    "bass_biquad",
    "biquad",
    "complex_norm",
    "compute_deltas",
    "contrast",
    "create_dct",
    "db_to_amplitude",
    "dc_shift",
    "deemph_biquad",
    "detect_pitch_frequency",
    "dither",
    "equalizer_biquad",
    "fade",
    "filtfilt",
    "flanger",
    "frequency_masking",
    "gain",
    "griffin_lim",
    "highpass_biquad",
    "inverse_mel_scale",
    "inverse_spectrogram",
    "lfcc",
    "lfilter",
    "linear_fbanks",
    "lowpass_biquad",
    "magphase",
    "mask_along_axis",
    "mask_along_axis_iid",
    "mel_scale",
    "mel_spectrogram",
    "melscale_fbanks",
    "mfcc",
    "mu_law_decoding",
    "mu_law_encoding",
    "overdrive",
    "phase_vocoder",
    "phaser",
    "pitch_shift",
    "read_audio",
    "resample",
    "riaa_biquad",
    "sliding_window_cmn",
    "spectral_centroid",
    "spectrogram",
    "time_masking",
    "time_stretch",
    "treble_biquad",
    "vad",
    "vol",
    "write_audio",
]
