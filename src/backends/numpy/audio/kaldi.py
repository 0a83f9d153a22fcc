"""Kaldi's frames, a block at a time and only as far as each clip goes."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.fourier import band_extents
from ....functional.primitives.audio.kaldi import Analysis
from ...registry import register
from ..deferred import compiled_module
from .blocks import blocks, read_only


@register("kaldi_bands", "numpy", requires=["numba", "scipy.fft"], extra="cpu")
def kaldi_bands(rows: Array, analysis: Analysis, counts: Array | None) -> Array:
    from scipy import fft

    loops, rows = compiled_module("audio.spectral_loops"), read_only(rows)
    window, bank, extents = analysis.window.like(rows), analysis.bank.like(rows), band_extents(analysis.bank)
    count = (rows.shape[1] - len(window)) // analysis.hop + 1
    out = np.zeros((len(rows), 1 + len(bank), count), rows.dtype)
    options = analysis.remove_dc_offset, rows.dtype.type(analysis.preemphasis), analysis.raw_energy
    for some, frames in blocks(len(rows), count, analysis.n_fft):
        stop = frames.stop if counts is None else min(frames.stop, int(counts[some].max()))
        if stop <= frames.start:
            continue
        target = out[some]
        cut = loops.cut_kaldi_frames(
            rows[some], window, analysis.hop, analysis.n_fft, *options, frames.start, stop, target
        )
        powers = loops.squared_magnitudes(np.ascontiguousarray(fft.rfft(cut.mT, axis=1)).view(rows.dtype))
        powers = powers if analysis.power == 2 else np.sqrt(powers)
        for row, own in enumerate(target):  # The bands of one row are contiguous.
            loops.sum_bands(powers[row : row + 1], bank, extents, own[None, 1:], frames.start)
    return out
