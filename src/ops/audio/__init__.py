"""The audio ops, enums and utilities, as `mindspore.dataset.audio` groups them."""

from ..._core.enums import (
    BorderType,
    DensityFunction,
    FadeShape,
    GainType,
    Interpolation,
    MelType,
    Modulation,
    NormMode,
    NormType,
    ResampleMethod,
    ScaleType,
    WindowType,
)
from ...functional.audio import create_dct, linear_fbanks, melscale_fbanks, read_audio, write_audio
from .activity import Vad
from .cepstra import LFCC, MFCC
from .decibels import AmplitudeToDB, DBToAmplitude
from .distorting import Contrast, Overdrive
from .equalizing import BassBiquad, DeemphBiquad, EqualizerBiquad, RiaaBiquad, TrebleBiquad
from .features import ComputeDeltas, SlidingWindowCmn
from .filtering import Biquad, Filtfilt, LFilter
from .inverting import GriffinLim, InverseSpectrogram
from .levels import DCShift, Fade, Gain, Vol
from .masking import FrequencyMasking, MaskAlongAxis, MaskAlongAxisIID, TimeMasking
from .mels import InverseMelScale, MelScale, MelSpectrogram
from .passing import (
    AllpassBiquad,
    BandBiquad,
    BandpassBiquad,
    BandrejectBiquad,
    HighpassBiquad,
    LowpassBiquad,
)
from .pitch import DetectPitchFrequency
from .polar import Angle, ComplexNorm, Magphase
from .quantizing import Dither, MuLawDecoding, MuLawEncoding
from .resampling import Resample
from .spectra import SpectralCentroid, Spectrogram
from .stretching import PhaseVocoder, PitchShift, TimeStretch
from .sweeping import Flanger, Phaser

__all__ = [
    "LFCC",
    "MFCC",
    "AllpassBiquad",
    "AmplitudeToDB",
    "Angle",
    "BandBiquad",
    "BandpassBiquad",
    "BandrejectBiquad",
    "BassBiquad",
    "Biquad",
    "BorderType",
    "ComplexNorm",
    "ComputeDeltas",
    "Contrast",
    "DBToAmplitude",
    "DCShift",
    "DeemphBiquad",
    "DensityFunction",
    "DetectPitchFrequency",
    "Dither",
    "EqualizerBiquad",
    "Fade",
    "FadeShape",
    "Filtfilt",
    "Flanger",
    "FrequencyMasking",
    "Gain",
    "GainType",
    "GriffinLim",
    "HighpassBiquad",
    "Interpolation",
    "InverseMelScale",
    "InverseSpectrogram",
    "LFilter",
    "LowpassBiquad",
    "Magphase",
    "MaskAlongAxis",
    "MaskAlongAxisIID",
    "MelScale",
    "MelSpectrogram",
    "MelType",
    "Modulation",
    "MuLawDecoding",
    "MuLawEncoding",
    "NormMode",
    "NormType",
    "Overdrive",
    "PhaseVocoder",
    "Phaser",
    "PitchShift",
    "Resample",
    "ResampleMethod",
    "RiaaBiquad",
    "ScaleType",
    "SlidingWindowCmn",
    "SpectralCentroid",
    "Spectrogram",
    "TimeMasking",
    "TimeStretch",
    "TrebleBiquad",
    "Vad",
    "Vol",
    "WindowType",
    "create_dct",
    "linear_fbanks",
    "melscale_fbanks",
    "read_audio",
    "write_audio",
]
