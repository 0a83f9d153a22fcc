"""Kaldi's analysis of frames (Povey and others, 2011)."""

from typing import NamedTuple

from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from ..projection import project
from .constants import Constant
from .fourier import magnitude
from .samples import frames_of

LEAST = 2.0**-23  # Of which a logarithm is taken.


class Analysis(NamedTuple):
    """`window` is as long as a frame, which is padded to `n_fft`. `bank` is (bands, bins)."""

    window: Constant
    hop: int
    n_fft: int
    remove_dc_offset: bool
    preemphasis: float
    raw_energy: bool
    power: int
    bank: Constant
    takes_logs: bool


@primitive
def kaldi_bands(rows: Array, analysis: Analysis, counts: Array | None) -> tuple[Array, Array]:
    """The energy of each whole frame, as (rows, 1, frames), and its bands, as (rows, bands, frames).

    A kernel may give zeros past the column of `counts`.
    """
    xp, frames = namespace(rows), frames_of(rows, analysis.window.values.size, analysis.hop)
    if analysis.remove_dc_offset:
        frames = frames - xp.mean(frames, axis=-1, keepdims=True)
    earlier = xp.concat([frames[..., :1], frames[..., :-1]], axis=-1)
    windowed = (frames - analysis.preemphasis * earlier) * analysis.window.like(rows)
    energies = xp.sum((frames if analysis.raw_energy else windowed) ** 2, axis=-1)
    powers = magnitude(xp.fft.rfft(windowed, n=analysis.n_fft), analysis.power)
    bands = project(analysis.bank.like(rows), powers.mT)
    return energies[:, None, :], xp.log(xp.maximum(bands, LEAST)) if analysis.takes_logs else bands
