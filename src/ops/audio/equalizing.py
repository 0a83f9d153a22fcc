"""Biquads that raise or lower some frequencies."""

from ...functional.audio import equalizing
from ...functional.stages import Stage
from ..base import Transform


class EqualizerBiquad(Transform, function=equalizing.equalizer_biquad):
    sample_rate: int
    center_freq: float
    gain: float
    Q: float = 0.707

    def _prepare(self) -> Stage:
        return equalizing.prepare_equalizer_biquad(self.sample_rate, self.center_freq, self.gain, self.Q)


class BassBiquad(Transform, function=equalizing.bass_biquad):
    sample_rate: int
    gain: float
    central_freq: float = 100.0
    Q: float = 0.707

    def _prepare(self) -> Stage:
        return equalizing.prepare_shelf(self.sample_rate, self.gain, self.central_freq, self.Q, high=False)


class TrebleBiquad(Transform, function=equalizing.treble_biquad):
    sample_rate: int
    gain: float
    central_freq: float = 3000
    Q: float = 0.707

    def _prepare(self) -> Stage:
        return equalizing.prepare_shelf(self.sample_rate, self.gain, self.central_freq, self.Q, high=True)


class DeemphBiquad(Transform, function=equalizing.deemph_biquad):
    sample_rate: int

    def _prepare(self) -> Stage:
        return equalizing.prepare_deemph_biquad(self.sample_rate)


class RiaaBiquad(Transform, function=equalizing.riaa_biquad):
    sample_rate: int

    def _prepare(self) -> Stage:
        return equalizing.prepare_riaa_biquad(self.sample_rate)
