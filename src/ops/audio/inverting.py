"""From spectrograms back to waveforms."""

from ..._core.enums import BorderType, WindowType
from ...functional.audio import inverting
from ..base import Transform

__all__ = ["GriffinLim", "InverseSpectrogram"]


class InverseSpectrogram(Transform, function=inverting.inverse_spectrogram):
    length: int | None = None
    n_fft: int = 400
    win_length: int | None = None
    hop_length: int | None = None
    pad: int = 0
    window: WindowType = WindowType.HANN
    normalized: bool = False
    center: bool = True
    pad_mode: BorderType = BorderType.REFLECT
    onesided: bool = True


class GriffinLim(Transform, function=inverting.griffin_lim):
    n_fft: int = 400
    n_iter: int = 32
    win_length: int | None = None
    hop_length: int | None = None
    window_type: WindowType = WindowType.HANN
    power: float = 2.0
    momentum: float = 0.99
    length: int | None = None
    rand_init: bool = True
