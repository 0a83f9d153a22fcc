"""Estimate the pitch."""

from ...functional.audio import pitch
from ...functional.stages import Stage
from ..base import Transform


class DetectPitchFrequency(Transform, function=pitch.detect_pitch_frequency):
    sample_rate: int
    frame_time: float = 0.01
    win_length: int = 30
    freq_low: float = 85
    freq_high: float = 3400

    def _prepare(self) -> Stage:
        return pitch.prepare_detect_pitch_frequency(
            self.sample_rate, self.frame_time, self.win_length, self.freq_low, self.freq_high
        )
