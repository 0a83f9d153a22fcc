"""Audio transforms. Waveforms are (..., time), and spectrograms (..., freq, time)."""

from ..._core.exports import export_imports
from .activity import *
from .banks import *
from .biquads import *
from .cepstra import *
from .decibels import *
from .decoding import *
from .distorting import *
from .editing import *
from .features import *
from .files import *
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
