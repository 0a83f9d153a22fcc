"""Play a waveform faster or slower."""

from collections.abc import Callable
from typing import Any

from ..._core import checks, draws, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import WindowType
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..primitives.audio.pace import HOPS_IN_A_FRAME, UNCHANGED, resample_rows, stretch_rows
from ..primitives.audio.padded import scaled_up, zero_beyond
from ..primitives.audio.samples import check_length, excerpt
from ..stages import Sample, transform
from ..stages.base import one_by_one
from .extents import length_of
from .framing import Framing
from .stage import AudioStage, by_rows, floats, per_row

__all__ = ["speed", "tempo"]


@transform
def speed(waveform: Array, factor: Varying, *, key: KeyLike = None) -> Array:
    """Play `factor` times as fast, which also moves the pitch: `resample` to `ceil(time / factor)` samples.

    With `lengths`, or when it is drawn under `jit`, the result is as long as the lowest `factor` needs, and
    ends in zeros.

    Args:
        factor: From 0.1 to 10, rounded to thousandths. Kaldi's recipes use `OneOf([0.9, 1.0, 1.1])`.

    >>> F.speed(np.zeros(16000, np.float32), 1.25).shape
    (12800,)
    """
    return _Paced(factor, resample_rows)(waveform, key=key)


@transform
def tempo(waveform: Array, factor: Varying, n_fft: int = 512, *, key: KeyLike = None) -> Array:
    """As `speed`, but keep the pitch, by a phase vocoder. A `factor` of 1 changes nothing.

    Args:
        n_fft: The length of a frame, a multiple of 4. About 30 ms suits speech, and 100 ms music.

    >>> tone = np.sin(2 * np.pi * 400 * np.arange(8000) / 16000)
    >>> int(abs(np.fft.rfft(F.tempo(tone, 0.5))).argmax())
    400
    """
    if checks.count("n_fft", n_fft) % HOPS_IN_A_FRAME:
        raise ValueError(f"n_fft must be a multiple of {HOPS_IN_A_FRAME}, got {n_fft}")
    window = Framing.checked(n_fft, None, None, WindowType.HANN).window

    def stretch(rows: Array, paces: Array, lengths: Array, count: int, fastest: int) -> Array:
        return stretch_rows(rows, paces, lengths, count, window)

    return _Paced(factor, stretch)(waveform, key=key)


def _pace(factor: Drawn) -> Drawn:
    return (
        round(factor * UNCHANGED)
        if draws.is_number(factor)
        else draws.to_int(draws.rounded(factor * UNCHANGED))
    )


class _Paced(AudioStage):
    """`play` has the parameters of `resample_rows`."""

    def __init__(self, factor: Varying, play: Callable[..., Array]) -> None:
        factor = varying.number("factor", factor, 0.1, 10)
        if varying.is_live(factor):
            raise TypeError("factor cannot be traced or learned, as it sets a shape. Pass a distribution")
        slowest, fastest = (end(map(_pace, varying.extremes(factor))) for end in (min, max))

        def draw(blank: Array, factor: Drawn) -> dict[str, Drawn]:
            return {"_pace": draws.clip(_pace(factor), slowest, fastest)}

        def apply(waveform: Array, batch_axes: int, lengths: Array | None, _pace: Drawn) -> Array:
            x, is_known = floats(waveform, batch_axes), lengths is None and draws.is_number(_pace)
            count = scaled_up(x.shape[-1], UNCHANGED, _pace if is_known else slowest)
            check_length(x, count)
            if 0 in x.shape:
                return excerpt(x, 0, count)
            paces, before = per_row(_pace, x), per_row(length_of(x, lengths), x)
            after = None if is_known else scaled_up(before, UNCHANGED, paces)
            return by_rows(lambda rows: zero_beyond(play(rows, paces, before, count, fastest), after), x)

        super().__init__(apply, draw, factor=factor)
        self.timed(lambda lengths, _pace: scaled_up(lengths, UNCHANGED, _pace))

    def run(self, sample: Sample, key: Any) -> Sample:
        if self.random and sample.batch_axes and not (sample.names or key.is_traced):
            return one_by_one(self, sample, key)  # Each then has its own length.
        return super().run(sample, key)
