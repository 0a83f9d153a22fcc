"""From waveforms to spectrograms."""

from dataclasses import field

from ..._core.enums import BorderType, WindowType
from ...functional.audio import spectra
from ...functional.stages import Stage
from ..base import Transform


class Spectrogram(Transform, function=spectra.spectrogram):
    n_fft: int = 400
    win_length: int | None = None
    hop_length: int | None = None
    pad: int = 0
    window: WindowType = WindowType.HANN
    power: float = 2.0
    normalized: bool = False
    center: bool = True
    pad_mode: BorderType = BorderType.REFLECT
    onesided: bool = True

    def _prepare(self) -> Stage:
        return spectra.prepare_spectrogram(
            self.n_fft,
            self.win_length,
            self.hop_length,
            self.pad,
            self.window,
            self.power,
            self.normalized,
            self.center,
            self.pad_mode,
            self.onesided,
        )


class SpectralCentroid(Transform, function=spectra.spectral_centroid):
    sample_rate: int
    n_fft: int = 400
    win_length: int | None = None
    hop_length: int | None = None
    pad: int = 0
    window: WindowType = WindowType.HANN
    silent_value: float | None = field(default=None, kw_only=True)

    def _prepare(self) -> Stage:
        return spectra.prepare_spectral_centroid(
            self.sample_rate,
            self.n_fft,
            self.win_length,
            self.hop_length,
            self.pad,
            self.window,
            self.silent_value,
        )
