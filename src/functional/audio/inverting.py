"""From spectrograms back to waveforms."""

import math

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array, beside, fresh_copy, namespace
from ..._core.enums import BorderType, WindowType
from ..._core.keys import Key, KeyLike
from ..primitives.audio.constants import Constant
from ..primitives.audio.fourier import direction
from ..primitives.audio.loops import iterate
from ..primitives.audio.noise import picks
from ..primitives.audio.samples import as_complex, from_pairs
from ..primitives.control import Arrays
from ..stages import transform
from .framing import Framing
from .stage import SPECTROGRAM, AudioStage, by_rows, complex_numbers, floats, per_row, time_of_complex

__all__ = ["griffin_lim", "inverse_spectrogram"]

_MOST_ROUNDS = 100_000
_ANGLES = Constant((2 * np.pi * draws.quantiles()).astype(np.float32))


@transform
def inverse_spectrogram(
    spectrogram: Array,
    length: int | None = None,
    n_fft: int = 400,
    win_length: int | None = None,
    hop_length: int | None = None,
    pad: int = 0,
    window: WindowType = WindowType.HANN,
    normalized: bool = False,
    center: bool = True,
    pad_mode: BorderType = BorderType.REFLECT,
    onesided: bool = True,
    *,
    key: KeyLike = None,
) -> Array:
    """The waveform of a complex spectrogram: (..., freq, frames), or real pairs (..., freq, frames, 2).

    Give the arguments that `spectrogram` was given. `pad_mode` has no effect, since that padding is cut off.

    Args:
        length: Remove `pad`, then cut or fill with zeros to this length. None keeps all that the frames hold.

    >>> pairs = F.spectrogram(np.arange(6.0) + 1, 4, power=0)
    >>> F.inverse_spectrogram(pairs, 6, 4).round(6)
    array([1., 2., 3., 4., 5., 6.])
    """
    length = _optional_length(length)
    framing = Framing.checked(
        n_fft, win_length, hop_length, window, pad, normalized, center, pad_mode
    ).invertible()
    height = framing.bins if checks.flag("onesided", onesided) else n_fft

    def invert(rows: Array, counts: Array | None) -> Array:
        xp = namespace(rows)
        _check_height(rows, height, n_fft)
        spectra = xp.matrix_transpose(rows[:, : framing.bins, :])
        if counts is not None and rows.shape[-1]:
            return framing.inverse_of_clips(spectra, counts[..., 0], length)
        return framing.inverse(xp.real(spectra), rows.shape[-1], length)(spectra)

    def apply(x: Array, batch_axes: int, lengths: Array | None) -> Array:
        numbers = complex_numbers(x, batch_axes, SPECTROGRAM)
        return by_rows(lambda rows: invert(rows, per_row(lengths, numbers, 2)), numbers, 2)

    def new_lengths(counts: Array) -> Array:
        return namespace(counts).where(counts > 0, length or framing.natural_length(counts), 0 * counts)

    return AudioStage(apply).timed(new_lengths, reads=time_of_complex, gives=-1)(spectrogram, key=key)


@transform
def griffin_lim(
    spectrogram: Array,
    n_fft: int = 400,
    n_iter: int = 32,
    win_length: int | None = None,
    hop_length: int | None = None,
    window_type: WindowType = WindowType.HANN,
    power: float = 2.0,
    momentum: float = 0.99,
    length: int | None = None,
    rand_init: bool = True,
    *,
    key: KeyLike = None,
) -> Array:
    """A waveform whose `spectrogram` is near the given (..., freq, frames), which has lost its phases.

    This is the fast Griffin-Lim algorithm of Perraudin, Balazs and Søndergaard (2013).

    Args:
        power: The exponent with which the spectrogram was made.
        momentum: From 0, for the original algorithm, up to but excluding 1.
        length: The length of the result. None keeps all that the frames hold.
        rand_init: Start from random phases, which needs a key, rather than from 0.

    >>> F.griffin_lim(F.spectrogram(np.sin(np.arange(1000.0))), key=0).shape
    (1000,)
    """
    window = checks.member("window_type", window_type, WindowType)
    framing = Framing.checked(n_fft, win_length, hop_length, window).invertible()
    n_iter, power = checks.integer("n_iter", n_iter, 1, _MOST_ROUNDS), checks.positive("power", power)
    if not 0 <= checks.number("momentum", momentum) < 1:
        raise ValueError(f"momentum must be at least 0 and below 1, got {momentum}")
    inertia = float(momentum / (1 + momentum))
    length = _optional_length(length)

    def recover(magnitudes: Array, phases: Array) -> Array:
        frames = magnitudes.shape[1]
        finish = framing.inverse(magnitudes, frames, length)
        if frames == 1:
            raise ValueError("the spectrogram needs two or more frames, whose overlap shows the phases")
        # The rounds need a length that gives as many frames again.
        fitting = length if length and framing.frame_count(length) == frames else None
        invert = framing.inverse(magnitudes, frames, fitting)

        def refine(phases: Array, previous: Array) -> Arrays:
            rebuilt = framing.spectra(invert(magnitudes * phases))
            return direction(rebuilt - inertia * previous), rebuilt

        phases, _ = iterate(phases, (phases, namespace(phases).zeros_like(phases)), refine, n_iter)
        return finish(magnitudes * phases)

    def apply(x: Array, batch_axes: int, key: Key | None) -> Array:
        powers = floats(x, batch_axes, SPECTROGRAM)
        _check_height(powers, framing.bins, n_fft)
        xp = namespace(powers)
        magnitudes = fresh_copy(xp.matrix_transpose(xp.maximum(powers, 0.0) ** (1 / power)))
        if key:
            drawn = picks(key, _ANGLES, math.prod(powers.shape[batch_axes:]))
            angles = xp.reshape(beside(drawn, powers, powers.dtype), magnitudes.shape)
            phases = from_pairs(xp.stack([xp.cos(angles), xp.sin(angles)], axis=-1))
        else:
            phases = as_complex(xp.ones_like(magnitudes))
        return by_rows(lambda rows: recover(rows, xp.reshape(phases, rows.shape)), magnitudes, 2)

    if checks.flag("rand_init", rand_init):
        return AudioStage(apply)(spectrogram, key=key)
    return AudioStage(lambda x, batch_axes: apply(x, batch_axes, None))(spectrogram)


def _optional_length(length: int | None) -> int | None:
    return None if length is None else checks.integer("length", length) or None


def _check_height(spectrogram: Array, height: int, n_fft: int) -> None:
    if spectrogram.shape[-2] != height:
        raise ValueError(
            f"with n_fft={n_fft} the spectrogram must have {height} frequencies, got {spectrogram.shape[-2]}"
        )
