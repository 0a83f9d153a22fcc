"""From spectrograms back to waveforms."""

from ..._core.enums import BorderType, WindowType
from ...functional.audio import inverting
from ...functional.stages import Stage
from ..base import RandomTransform, Transform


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

    def _prepare(self) -> Stage:
        return inverting.prepare_inverse_spectrogram(
            self.length,
            self.n_fft,
            self.win_length,
            self.hop_length,
            self.pad,
            self.window,
            self.normalized,
            self.center,
            self.pad_mode,
            self.onesided,
        )


class GriffinLim(RandomTransform, function=inverting.griffin_lim):
    n_fft: int = 400
    n_iter: int = 32
    win_length: int | None = None
    hop_length: int | None = None
    window_type: WindowType = WindowType.HANN
    power: float = 2.0
    momentum: float = 0.99
    length: int | None = None
    rand_init: bool = True

    def _prepare(self) -> Stage:
        return inverting.prepare_griffin_lim(
            self.n_fft,
            self.n_iter,
            self.win_length,
            self.hop_length,
            self.window_type,
            self.power,
            self.momentum,
            self.length,
            self.rand_init,
        )
