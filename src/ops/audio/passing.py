"""Biquads that pass some frequencies and stop others."""

from ...functional.audio import passing
from ...functional.stages import Stage
from ..base import Transform


class LowpassBiquad(Transform, function=passing.lowpass_biquad):
    sample_rate: int
    cutoff_freq: float
    Q: float = 0.707

    def _prepare(self) -> Stage:
        return passing.prepare_lowpass_biquad(self.sample_rate, self.cutoff_freq, self.Q)


class HighpassBiquad(Transform, function=passing.highpass_biquad):
    sample_rate: int
    cutoff_freq: float
    Q: float = 0.707

    def _prepare(self) -> Stage:
        return passing.prepare_highpass_biquad(self.sample_rate, self.cutoff_freq, self.Q)


class BandpassBiquad(Transform, function=passing.bandpass_biquad):
    sample_rate: int
    central_freq: float
    Q: float = 0.707
    const_skirt_gain: bool = False

    def _prepare(self) -> Stage:
        return passing.prepare_bandpass_biquad(
            self.sample_rate, self.central_freq, self.Q, self.const_skirt_gain
        )


class BandrejectBiquad(Transform, function=passing.bandreject_biquad):
    sample_rate: int
    central_freq: float
    Q: float = 0.707

    def _prepare(self) -> Stage:
        return passing.prepare_bandreject_biquad(self.sample_rate, self.central_freq, self.Q)


class AllpassBiquad(Transform, function=passing.allpass_biquad):
    sample_rate: int
    central_freq: float
    Q: float = 0.707

    def _prepare(self) -> Stage:
        return passing.prepare_allpass_biquad(self.sample_rate, self.central_freq, self.Q)


class BandBiquad(Transform, function=passing.band_biquad):
    sample_rate: int
    central_freq: float
    Q: float = 0.707
    noise: bool = False

    def _prepare(self) -> Stage:
        return passing.prepare_band_biquad(self.sample_rate, self.central_freq, self.Q, self.noise)
