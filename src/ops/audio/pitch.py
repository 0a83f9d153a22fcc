"""Estimate the pitch."""

from ...functional.audio import pitch
from ..base import Transform

__all__ = ["DetectPitchFrequency"]


class DetectPitchFrequency(Transform, function=pitch.detect_pitch_frequency):
    sample_rate: int
    frame_time: float = 0.01
    win_length: int = 30
    freq_low: float = 85
    freq_high: float = 3400
