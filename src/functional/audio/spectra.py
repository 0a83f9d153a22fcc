"""From waveforms to spectrograms."""

from functools import lru_cache

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, fresh_copy, namespace
from ..._core.enums import BorderType, WindowType
from ..._core.keys import KeyLike
from ..primitives.audio.constants import Constant
from ..primitives.audio.samples import to_pairs
from ..stages import transform
from .framing import Framing
from .stage import on_rows

__all__ = ["spectral_centroid", "spectrogram"]


@transform
def spectrogram(
    waveform: Array,
    n_fft: int = 400,
    win_length: int | None = None,
    hop_length: int | None = None,
    pad: int = 0,
    window: WindowType = WindowType.HANN,
    power: float = 2.0,
    normalized: bool = False,
    center: bool = True,
    pad_mode: BorderType = BorderType.REFLECT,
    onesided: bool = True,
    *,
    key: KeyLike = None,
) -> Array:
    """The short-time Fourier transform of (..., time), as (..., freq, frames).

    Args:
        n_fft: The length of a frame.
        win_length: The length of the window, in the middle of the frame. None means `n_fft`.
        hop_length: The step between frames. None means half of `win_length`.
        pad: Zeros to add to each end first.
        power: The exponent of the magnitudes. 0 gives complex numbers, in a last axis of (real, imaginary).
        normalized: Divide the transform by the L2 norm of the window.
        center: Centre frame t on sample `t * hop_length`, by padding both ends in `pad_mode`.
        onesided: Keep only the `n_fft // 2 + 1` frequencies that are not negative.

    >>> F.spectrogram(np.zeros((2, 16000), np.float32), hop_length=160).shape
    (2, 201, 101)
    """
    framing = Framing.checked(n_fft, win_length, hop_length, window, pad, normalized, center, pad_mode)
    power = checks.number("power", power, low=0)
    checks.flag("onesided", onesided)

    def transform(rows: Array, lengths: Array | None) -> Array:
        xp = namespace(rows)
        result = framing.powers(rows, lengths, power)
        if not onesided:
            negative = xp.flip(result[:, 1 : (n_fft + 1) // 2, :], axis=1)
            result = fresh_copy(xp.concat([result, negative if power else xp.conj(negative)], axis=1))
        return result if power else to_pairs(result)

    return on_rows(transform).timed(framing.frame_counts, gives=-1 if power else -2)(waveform, key=key)


@transform
def spectral_centroid(
    waveform: Array,
    sample_rate: int,
    n_fft: int = 400,
    win_length: int | None = None,
    hop_length: int | None = None,
    pad: int = 0,
    window: WindowType = WindowType.HANN,
    *,
    silent_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """The mean frequency of each frame in Hz, weighted by magnitude, as (..., 1, frames).

    The frames are those of `spectrogram`.

    Args:
        silent_value: The result for a frame of zeros, which has no mean frequency. None means NaN.

    >>> F.spectral_centroid(np.cos(np.arange(801) * np.pi / 4), 16000).round()
    array([[2000., 2000., 2000., 2000., 2000.]])
    """
    framing = Framing.checked(n_fft, win_length, hop_length, window, pad)
    bank = _moments(framing.bins, checks.count("sample_rate", sample_rate) // 2)
    undefined = np.nan if silent_value is None else checks.number("silent_value", silent_value)

    def centroid(rows: Array, lengths: Array | None) -> Array:
        xp = namespace(rows)
        sums = framing.powers(rows, lengths, 1.0, bank)
        total, moment = sums[:, :1, :], sums[:, 1:, :]
        return xp.where(total == 0, undefined, moment / xp.where(total == 0, 1.0, total))

    return on_rows(centroid).timed(framing.frame_counts)(waveform, key=key)


@lru_cache(maxsize=64)
def _moments(bins: int, highest: int) -> Constant:
    return Constant(np.stack([np.ones(bins), np.linspace(0, highest, bins)]))
