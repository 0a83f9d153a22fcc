"""The audio ops, enums and utilities, as `mindspore.dataset.audio` groups them."""

from ..._core.enums import (
    BorderType as BorderType,
    DensityFunction as DensityFunction,
    FadeShape as FadeShape,
    GainType as GainType,
    Interpolation as Interpolation,
    MelType as MelType,
    Modulation as Modulation,
    NormMode as NormMode,
    NormType as NormType,
    ResampleMethod as ResampleMethod,
    ScaleType as ScaleType,
    WindowType as WindowType,
)
from ..._core.exports import export_imports
from ...functional.audio import (
    create_dct as create_dct,
    linear_fbanks as linear_fbanks,
    melscale_fbanks as melscale_fbanks,
    read_audio as read_audio,
    write_audio as write_audio,
)
from .activity import *
from .biquads import *
from .cepstra import *
from .decibels import *
from .decoding import *
from .distorting import *
from .editing import *
from .features import *
from .iir import *
from .inverting import *
from .kaldi import *
from .levels import *
from .masking import *
from .mels import *
from .modulation import *
from .noise import *
from .pacing import *
from .pitch import *
from .polar import *
from .quantizing import *
from .resampling import *
from .reverberation import *
from .specaugment import *
from .spectra import *
from .stretching import *

export_imports(__name__)
