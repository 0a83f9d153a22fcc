"""Biquads that raise or lower some frequencies. They take floats, and limit the result to [-1, 1]."""

# ruff: noqa: N803 (the argument `Q` is named as in MindSpore)

import cmath
import math
from collections.abc import Mapping
from typing import TypeVar

from ..._core import checks
from ..._core.arrays import Array
from ..stages import Stage
from .arguments import amplitude_ratio
from .filtering import filter_stage
from .tuning import Tuning

T = TypeVar("T")

# SoX's fits to the standard curves, by sample rate: a shelf as (Hz, slope, dB), and (zeros, poles).
_DEEMPHASIS = {44100: (5283, 0.4845, -9.477), 48000: (5356, 0.479, -9.62)}
_RIAA = {
    44100: ((-0.2014898, 0.923382), (0.7083149, 0.9924091)),
    48000: ((-0.1766069, 0.932159), (0.7396325, 0.993133)),
    88200: ((-0.1168735, 0.9648312), (0.8590646, 0.9964002)),
    96000: ((-0.1141486, 0.9676817), (0.8699137, 0.9966946)),
}


def equalizer_biquad(
    waveform: Array, sample_rate: int, center_freq: float, gain: float, Q: float = 0.707
) -> Array:
    """Change the level of a band around `center_freq`, about `center_freq / Q` wide, by `gain` dB.

    >>> F.equalizer_biquad(np.tile([0.05, 0, -0.05, 0], 50), 16000, 4000, 20)[-4::2].round(3)
    array([ 0.5, -0.5])
    """
    return prepare_equalizer_biquad(sample_rate, center_freq, gain, Q)(waveform)


def prepare_equalizer_biquad(sample_rate: int, center_freq: float, gain: float, Q: float) -> Stage:
    tuning = Tuning.checked(sample_rate, "center_freq", center_freq, Q)
    root = math.sqrt(amplitude_ratio("gain", gain))
    b, a = ((1 + width, -2 * tuning.cos, 1 - width) for width in (tuning.alpha * root, tuning.alpha / root))
    return filter_stage(b, a)


def bass_biquad(
    waveform: Array, sample_rate: int, gain: float, central_freq: float = 100.0, Q: float = 0.707
) -> Array:
    """Change the level of what is below `central_freq` by `gain` dB.

    >>> F.bass_biquad(np.full(4000, 0.05), 16000, 20)[-2:].round(3)
    array([0.5, 0.5])
    """
    return prepare_shelf(sample_rate, gain, central_freq, Q, high=False)(waveform)


def treble_biquad(
    waveform: Array, sample_rate: int, gain: float, central_freq: float = 3000, Q: float = 0.707
) -> Array:
    """Change the level of what is above `central_freq` by `gain` dB.

    >>> F.treble_biquad(np.tile([0.05, -0.05], 100), 16000, 20)[-2:].round(3)
    array([ 0.5, -0.5])
    """
    return prepare_shelf(sample_rate, gain, central_freq, Q, high=True)(waveform)


def prepare_shelf(sample_rate: int, gain: float, central_freq: float, Q: float, *, high: bool) -> Stage:
    tuning = Tuning.checked(sample_rate, "central_freq", central_freq, Q)
    root = math.sqrt(amplitude_ratio("gain", gain))
    side = 1 if high else -1

    def polynomial(tilt: float) -> list[float]:
        even, odd = (tilt + 1) + side * (tilt - 1) * tuning.cos, 2 * math.sqrt(tilt) * tuning.alpha
        return [even + odd, -2 * (side * (tilt - 1) + (tilt + 1) * tuning.cos), even - odd]

    return filter_stage(polynomial(root), polynomial(1 / root))


def deemph_biquad(waveform: Array, sample_rate: int) -> Array:
    """Undo the treble boost of a compact disc or DAT that was made with pre-emphasis.

    Args:
        sample_rate: 44100 or 48000.

    >>> F.deemph_biquad(np.tile([0.9, -0.9], 100), 44100)[-2:].round(1)
    array([ 0.3, -0.3])
    """
    return prepare_deemph_biquad(sample_rate)(waveform)


def prepare_deemph_biquad(sample_rate: int) -> Stage:
    frequency, slope, gain = _for_rate(_DEEMPHASIS, sample_rate)
    root = 10 ** (gain / 40)
    quality = 1 / math.sqrt((root + 1 / root) * (1 / slope - 1) + 2)
    return prepare_shelf(sample_rate, gain, frequency, quality, high=True)


def riaa_biquad(waveform: Array, sample_rate: int) -> Array:
    """Apply the RIAA playback curve of vinyl records, which leaves 1 kHz as it is.

    Args:
        sample_rate: 44100, 48000, 88200 or 96000.

    >>> F.riaa_biquad(np.full(4000, 0.01), 44100)[-2:].round(1)
    array([0.1, 0.1])
    """
    return prepare_riaa_biquad(sample_rate)(waveform)


def prepare_riaa_biquad(sample_rate: int) -> Stage:
    zeros, poles = _for_rate(_RIAA, sample_rate)
    z = cmath.exp(2j * math.pi * 1000 / sample_rate)
    scale = abs(math.prod(z - pole for pole in poles) / math.prod(z - zero for zero in zeros))
    b, a = ((1, -sum(roots), math.prod(roots)) for roots in (zeros, poles))
    return filter_stage([scale * value for value in b], a)


def _for_rate(designs: Mapping[int, T], sample_rate: int) -> T:
    if checks.count("sample_rate", sample_rate) not in designs:
        raise ValueError(f"sample_rate must be one of {', '.join(map(str, designs))}, got {sample_rate}")
    return designs[sample_rate]
