"""Spectrograms on the mel scale."""

from collections.abc import Mapping

from ..._core import checks
from ..._core.arrays import Array
from ..._core.enums import BorderType, MelType, NormType, WindowType
from ..._core.keys import KeyLike
from ..primitives.audio.samples import check_length
from ..primitives.audio.unmixing import Descent, unmix
from ..primitives.projection import project
from ..stages import transform
from .arguments import options
from .banks import mel_bank
from .framing import Framing
from .stage import SPECTROGRAM, on_rows

__all__ = ["inverse_mel_scale", "mel_scale", "mel_spectrogram"]

_MOST_ROUNDS = 1_000_000


@transform
def mel_spectrogram(
    waveform: Array,
    sample_rate: int = 16000,
    n_fft: int = 400,
    win_length: int | None = None,
    hop_length: int | None = None,
    f_min: float = 0.0,
    f_max: float | None = None,
    pad: int = 0,
    n_mels: int = 128,
    window: WindowType = WindowType.HANN,
    power: float = 2.0,
    normalized: bool = False,
    center: bool = True,
    pad_mode: BorderType = BorderType.REFLECT,
    onesided: bool = True,
    norm: NormType = NormType.NONE,
    mel_scale: MelType = MelType.HTK,
    *,
    key: KeyLike = None,
) -> Array:
    """`spectrogram` and then `mel_scale` in one pass: from (..., time) to (..., n_mels, frames).

    `power` must be above 0. `onesided` has no effect, since no filter covers a negative frequency.

    >>> F.mel_spectrogram(np.zeros(16000, np.float32), hop_length=160, n_mels=80).shape
    (80, 101)
    """
    framing = Framing.checked(n_fft, win_length, hop_length, window, pad, normalized, center, pad_mode)
    power = checks.positive("power", power)
    checks.flag("onesided", onesided)
    checks.member("mel_scale", mel_scale, MelType)
    bank = mel_bank(framing.bins, f_min, f_max, n_mels, sample_rate, norm, mel_scale)
    stage = on_rows(lambda rows, lengths: framing.powers(rows, lengths, power, bank))
    return stage.timed(framing.frame_counts)(waveform, key=key)


@transform
def mel_scale(
    spectrogram: Array,
    n_mels: int = 128,
    sample_rate: int = 16000,
    f_min: float = 0.0,
    f_max: float | None = None,
    n_stft: int = 201,
    norm: NormType = NormType.NONE,
    mel_type: MelType = MelType.HTK,
    *,
    key: KeyLike = None,
) -> Array:
    """Sum (..., n_stft, frames) into (..., n_mels, frames) with the filters of `melscale_fbanks`.

    Args:
        f_max: None means half of `sample_rate`.

    >>> F.mel_scale(np.ones((201, 3)), 40).shape
    (40, 3)
    """
    bank = mel_bank(checks.count("n_stft", n_stft), f_min, f_max, n_mels, sample_rate, norm, mel_type)
    stage = on_rows(
        lambda rows: project(bank.like(rows), _checked(rows, "n_stft", n_stft, n_mels)), SPECTROGRAM
    )
    return stage.timed()(spectrogram, key=key)


@transform
def inverse_mel_scale(
    spectrogram: Array,
    n_stft: int,
    n_mels: int = 128,
    sample_rate: int = 16000,
    f_min: float = 0.0,
    f_max: float | None = None,
    max_iter: int = 100000,
    tolerance_loss: float = 1e-05,
    tolerance_change: float = 1e-08,
    sgdargs: Mapping[str, float] | None = None,
    norm: NormType = NormType.NONE,
    mel_type: MelType = MelType.HTK,
    *,
    key: KeyLike = None,
) -> Array:
    """A non-negative (..., n_stft, frames) that `mel_scale` maps back to (..., n_mels, frames).

    Of the many answers, this finds a smooth one, by gradient descent from the level of each band.

    Args:
        tolerance_loss: A frame is done when the mean square of its bands' relative errors is below this.
        tolerance_change: It is also done when six steps lower that mean by less than this, plus 1% of it.
        sgdargs: `sgd_lr` (0.1) and `sgd_momentum` (0.9). A step corrects `sgd_lr / (1 - sgd_momentum)` of
            each band's error, but at most all of it.

    >>> mels = F.mel_scale(np.linspace(1, 2, 201, dtype=np.float32)[:, None], 40)
    >>> np.allclose(F.mel_scale(F.inverse_mel_scale(mels, 201, 40), 40), mels, rtol=0.02)
    True
    """
    steps = options("sgdargs", sgdargs, {"sgd_lr": 0.1, "sgd_momentum": 0.9})
    rate, momentum = (checks.number(name, value, low=0) for name, value in steps.items())
    if momentum >= 1:
        raise ValueError(f"sgd_momentum must be below 1, got {momentum}")
    descent = Descent(
        checks.integer("max_iter", max_iter, 1, _MOST_ROUNDS),
        checks.positive("tolerance_loss", tolerance_loss),
        checks.positive("tolerance_change", tolerance_change),
        min(rate / (1 - momentum), 1.0),
        momentum,
    )
    bank = mel_bank(checks.count("n_stft", n_stft), f_min, f_max, n_mels, sample_rate, norm, mel_type)
    stage = on_rows(lambda rows: unmix(_checked(rows, "n_mels", n_mels, n_stft), bank, descent), SPECTROGRAM)
    return stage.timed()(spectrogram, key=key)


def _checked(rows: Array, name: str, height: int, new_height: int) -> Array:
    if rows.shape[1] != height:
        raise ValueError(f"{name} is {height}, but the input has {rows.shape[1]} on its second last axis")
    check_length(rows[:, 0, :], new_height, rows.shape[2])
    return rows
