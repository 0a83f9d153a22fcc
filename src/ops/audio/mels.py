"""Spectrograms on the mel scale."""

from collections.abc import Mapping

from ..._core.enums import BorderType, MelType, NormType, WindowType
from ...functional.audio import mels
from ..base import Transform

__all__ = ["InverseMelScale", "MelScale", "MelSpectrogram"]


class MelSpectrogram(Transform, function=mels.mel_spectrogram):
    sample_rate: int = 16000
    n_fft: int = 400
    win_length: int | None = None
    hop_length: int | None = None
    f_min: float = 0.0
    f_max: float | None = None
    pad: int = 0
    n_mels: int = 128
    window: WindowType = WindowType.HANN
    power: float = 2.0
    normalized: bool = False
    center: bool = True
    pad_mode: BorderType = BorderType.REFLECT
    onesided: bool = True
    norm: NormType = NormType.NONE
    mel_scale: MelType = MelType.HTK


class MelScale(Transform, function=mels.mel_scale):
    n_mels: int = 128
    sample_rate: int = 16000
    f_min: float = 0.0
    f_max: float | None = None
    n_stft: int = 201
    norm: NormType = NormType.NONE
    mel_type: MelType = MelType.HTK


class InverseMelScale(Transform, function=mels.inverse_mel_scale):
    n_stft: int
    n_mels: int = 128
    sample_rate: int = 16000
    f_min: float = 0.0
    f_max: float | None = None
    max_iter: int = 100000
    tolerance_loss: float = 1e-05
    tolerance_change: float = 1e-08
    sgdargs: Mapping[str, float] | None = None
    norm: NormType = NormType.NONE
    mel_type: MelType = MelType.HTK
