"""Change the speed without the pitch, or the pitch without the speed."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, beside, fresh_copy, namespace, take
from ..._core.blocks import blocks_of, joined
from ..._core.dtypes import REALS, dtype_name
from ..._core.enums import WindowType
from ..._core.keys import KeyLike
from ..primitives.audio.fourier import direction
from ..primitives.audio.padded import scaled_up, zero_beyond
from ..primitives.audio.samples import check_length, excerpt
from ..stages import Stage, stage_of, transform
from .arguments import count_or
from .framing import Framing
from .resampling import resample
from .stage import SPECTROGRAM, AudioStage, complex_numbers, in_form_of, on_rows, time_of_complex

__all__ = ["phase_vocoder", "pitch_shift", "time_stretch"]

_MOST_OCTAVES = 10
_FINEST = 2**26  # The terms of a ratio for `scaled_up` stay below this.


@transform
def time_stretch(
    spectrogram: Array,
    hop_length: int | None = None,
    n_freq: int = 201,
    fixed_rate: float | None = None,
    *,
    key: KeyLike = None,
) -> Array:
    """Play a complex spectrogram `fixed_rate` times as fast, at the same pitch. None means 1.

    The input is complex (..., n_freq, frames) or real pairs (..., n_freq, frames, 2), and the result has the
    same form. `hop_length` has no effect, for the reason given in `phase_vocoder`.

    >>> F.time_stretch(np.ones((201, 10, 2)), fixed_rate=2).shape
    (201, 5, 2)
    """
    count_or("hop_length", hop_length, 1)
    rate = 1 if fixed_rate is None else checks.positive("fixed_rate", fixed_rate)
    return _vocoder(rate, "n_freq", checks.count("n_freq", n_freq))(spectrogram, key=key)


@transform
def phase_vocoder(spectrogram: Array, rate: float, phase_advance: Array, *, key: KeyLike = None) -> Array:
    """Play a complex spectrogram `rate` times as fast, at the same pitch, as `time_stretch` does.

    Args:
        phase_advance: The angle by which each bin is expected to turn in a hop, of shape (freq, 1). Only
            its length matters: the hop stays the same, so the angles could only add whole turns.

    >>> F.phase_vocoder([[1, 1j, -1, -1j]], 2, np.zeros((1, 1)))
    array([[1.+0.j, 0.+1.j]])
    """
    angles = np.asarray(phase_advance) if isinstance(phase_advance, list | tuple) else phase_advance
    if namespace(angles) is None or dtype_name(angles) not in REALS:
        raise TypeError(f"phase_advance must be an array of real numbers, got {phase_advance!r:.80}")
    if angles.ndim == 0 or tuple(angles.shape[1:]) not in ((), (1,)):
        raise ValueError(f"phase_advance must have the shape (freq, 1), got {tuple(angles.shape)}")
    return _vocoder(checks.positive("rate", rate), "phase_advance", angles.shape[0])(spectrogram, key=key)


def _vocoder(rate: float, name: str, bins: int) -> Stage:
    def apply(x: Array, batch_axes: int) -> Array:
        numbers = complex_numbers(x, batch_axes, SPECTROGRAM)
        if numbers.shape[-2] != bins:
            raise ValueError(f"{name} is for {bins} frequencies, but the spectrogram has {numbers.shape[-2]}")
        return in_form_of(numbers if rate == 1 or numbers.shape[-1] == 0 else _stretched(numbers, rate), x)

    return AudioStage(apply).timed(partial(_divided, rate=rate), reads=time_of_complex)


def _divided(lengths: Array, rate: float) -> Array:
    """`_stretched_count` for an array."""
    ratio = Fraction(min(max(rate, 1 / _FINEST), _FINEST)).limit_denominator(int(_FINEST / max(rate, 1)) + 1)
    return scaled_up(lengths, ratio.denominator, ratio.numerator)


def _stretched(numbers: Array, rate: float) -> Array:
    frames = numbers.shape[-1]
    count = _stretched_count(frames, rate)
    check_length(numbers, count)
    read = partial(excerpt, numbers)
    return joined(_stretched_blocks(read, frames, rate, math.prod(numbers.shape)))


def _stretched_count(frames: int, rate: float) -> int:
    # Rounding keeps a time that is whole in decimals, such as 10 * 0.7, from falling just short.
    return max(math.ceil(round(min(frames / rate, 2**62), 9)), 1)


def _stretched_blocks(
    read: Callable[[int, int], Array], frames: int, rate: float, values: int
) -> Iterator[Array]:
    """Runs of the stretched frames. `read(start, stop)` gives those of the input, which has so many `values`.

    Phases are multiplied as unit numbers. Summed as angles, they would outgrow float32 in seconds.
    """
    count, phase = _stretched_count(frames, rate), None
    for block in blocks_of(count, int(2 * values * max(count / frames, 1))):  # Two reals in each.
        times = np.round(np.arange(block.start, block.stop) * rate, 9)
        before = np.minimum(times.astype(int), frames - 1)
        numbers = read(int(before[0]), int(before[-1]) + 2)
        xp, lengths, directions = namespace(numbers), abs(numbers), direction(numbers)
        share, before = beside(times - before, lengths, lengths.dtype), before - before[0]
        magnitudes = take(lengths, before, -1) * (1 - share) + take(lengths, before + 1, -1) * share
        turns = take(directions[..., 1:] * xp.conj(directions[..., :-1]), before, -1)
        first = directions[..., :1] if phase is None else phase
        phases = xp.cumulative_prod(xp.concat([first, turns[..., :-1]], axis=-1), axis=-1)
        phase = phases[..., -1:] * turns[..., -1:]
        yield phases * (magnitudes / xp.abs(phases))


@transform
def pitch_shift(
    waveform: Array,
    sample_rate: int,
    n_steps: float,
    bins_per_octave: int = 12,
    n_fft: int = 512,
    win_length: int | None = None,
    hop_length: int | None = None,
    window: WindowType = WindowType.HANN,
    *,
    key: KeyLike = None,
) -> Array:
    """Raise the pitch by `n_steps / bins_per_octave` octaves and keep the length: stretch, then resample.

    Args:
        n_steps: It may be negative, or a fraction.
        hop_length: None means a quarter of `win_length`.

    >>> tone = np.sin(2 * np.pi * 400 * np.arange(16000) / 16000)
    >>> int(abs(np.fft.rfft(F.pitch_shift(tone, 16000, 12))).argmax())
    800
    """
    sample_rate = checks.count("sample_rate", sample_rate)
    if checks.integer("bins_per_octave", bins_per_octave, low=-checks.INT32_MAX) == 0:
        raise ValueError("bins_per_octave must not be 0")
    most = _MOST_OCTAVES * abs(bins_per_octave)
    rate = 2 ** (-checks.number("n_steps", n_steps, -most, most) / int(bins_per_octave))
    framing = Framing.checked(n_fft, win_length, hop_length, window, hops_per_window=4).invertible()
    resampling = stage_of(resample, orig_freq=max(sample_rate / rate, 1), new_freq=sample_rate)

    def of_clips(rows: Array, lengths: Array) -> Array:
        frames = framing.frame_counts(lengths)
        counts = _divided(frames, rate)
        spectra = zero_beyond(_stretched(zero_beyond(framing.powers(rows, lengths, 0), frames), rate), counts)
        slowed = framing.inverse_of_clips(spectra.mT, counts, max(int(rows.shape[-1] / rate + 0.5), 1))
        halves = -_divided(-2 * lengths, rate)  # Rounded down, so that the next line rounds to the nearest.
        slowed_lengths = namespace(rows).maximum((halves + 1) // 2, 1)
        shifted, *_ = resampling.run_clips(
            zero_beyond(slowed, slowed_lengths), slowed_lengths[:, 0], -1, None
        )
        return fresh_copy(excerpt(shifted, 0, rows.shape[-1]))

    def shift(rows: Array, lengths: Array | None) -> Array:
        xp, length = namespace(rows), rows.shape[-1]
        if rate == 1 or length == 0:
            return rows
        if lengths is not None:
            return of_clips(rows, lengths)
        read, frames = framing.frame_reader(rows), framing.frame_count(length)
        blocks = _stretched_blocks(read, frames, rate, rows.shape[0] * framing.bins * frames)
        new_length = max(int(length / rate + 0.5), 1)
        count = _stretched_count(frames, rate)
        check_length(rows, 2 * framing.bins, count)
        slowed = framing.inverse_of_blocks(rows, count, new_length, map(xp.matrix_transpose, blocks))
        return fresh_copy(excerpt(resampling(slowed), 0, length))

    return on_rows(shift)(waveform, key=key)
