"""Change the speed without the pitch, or the pitch without the speed."""

from ..._core.arrays import Array
from ..._core.enums import WindowType
from ...functional.audio import stretching
from ..base import Transform

__all__ = ["PhaseVocoder", "PitchShift", "TimeStretch"]


class TimeStretch(Transform, function=stretching.time_stretch):
    hop_length: int | None = None
    n_freq: int = 201
    fixed_rate: float | None = None


class PhaseVocoder(Transform, function=stretching.phase_vocoder):
    rate: float
    phase_advance: Array


class PitchShift(Transform, function=stretching.pitch_shift):
    sample_rate: int
    n_steps: float
    bins_per_octave: int = 12
    n_fft: int = 512
    win_length: int | None = None
    hop_length: int | None = None
    window: WindowType = WindowType.HANN
