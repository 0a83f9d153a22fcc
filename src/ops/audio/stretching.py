"""Change the speed without the pitch, or the pitch without the speed."""

from ..._core.arrays import Array
from ..._core.enums import WindowType
from ...functional.audio import stretching
from ...functional.stages import Stage
from ..base import Transform


class TimeStretch(Transform, function=stretching.time_stretch):
    hop_length: int | None = None
    n_freq: int = 201
    fixed_rate: float | None = None

    def _prepare(self) -> Stage:
        return stretching.prepare_time_stretch(self.hop_length, self.n_freq, self.fixed_rate)


class PhaseVocoder(Transform, function=stretching.phase_vocoder):
    rate: float
    phase_advance: Array

    def _prepare(self) -> Stage:
        return stretching.prepare_phase_vocoder(self.rate, self.phase_advance)


class PitchShift(Transform, function=stretching.pitch_shift):
    sample_rate: int
    n_steps: float
    bins_per_octave: int = 12
    n_fft: int = 512
    win_length: int | None = None
    hop_length: int | None = None
    window: WindowType = WindowType.HANN

    def _prepare(self) -> Stage:
        return stretching.prepare_pitch_shift(
            self.sample_rate,
            self.n_steps,
            self.bins_per_octave,
            self.n_fft,
            self.win_length,
            self.hop_length,
            self.window,
        )
