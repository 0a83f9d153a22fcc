"""From waveforms to spectrograms."""

from dataclasses import field

from ..._core.enums import BorderType, WindowType
from ...functional.audio import spectra
from ..base import Transform

__all__ = ["SpectralCentroid", "Spectrogram"]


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


class SpectralCentroid(Transform, function=spectra.spectral_centroid):
    sample_rate: int
    n_fft: int = 400
    win_length: int | None = None
    hop_length: int | None = None
    pad: int = 0
    window: WindowType = WindowType.HANN
    silent_value: float | None = field(default=None, kw_only=True)
