"""Kaldi's frames, a block at a time and only as far as each clip goes."""

import numpy as np

from ...._core import memory
from ...._core.arrays import Array
from ....functional.primitives.audio.fourier import band_extents
from ....functional.primitives.audio.kaldi import LEAST, Analysis
from ...registry import register
from ..deferred import compiled_module
from .blocks import blocks, read_only

_BLOCKS_AT_ONCE = 2  # Fewer calls make up for a little less of the cache.


@register("kaldi_bands", "numpy", requires=["numba", "scipy.fft"], extra="cpu")
def kaldi_bands(rows: Array, analysis: Analysis, counts: Array | None) -> tuple[Array, Array]:
    from scipy import fft

    loops, rows = compiled_module("audio.spectral_loops"), read_only(rows)
    window, bank, extents = analysis.window.like(rows), analysis.bank.like(rows), band_extents(analysis.bank)
    count = (rows.shape[1] - len(window)) // analysis.hop + 1
    energies = np.zeros((len(rows), 1, count), rows.dtype)
    bands = memory.empty((len(rows), len(bank), count), rows.dtype)
    options = (
        analysis.hop,
        analysis.n_fft,
        analysis.remove_dc_offset,
        rows.dtype.type(analysis.preemphasis),
        analysis.raw_energy,
    )
    stops = [count] * len(rows) if counts is None else counts.ravel().tolist()
    for some, frames in blocks(len(rows), count, analysis.n_fft // _BLOCKS_AT_ONCE + 1):
        start, stop = frames.start, min(frames.stop, max(stops[some]))
        if start < stop:
            cut = loops.cut_kaldi_frames(rows[some], window, *options, start, stop, energies[some])
            powers = loops.squared_magnitudes(np.ascontiguousarray(fft.rfft(cut.mT, axis=1)).view(rows.dtype))
            sums = np.empty((len(cut), len(bank), stop - start), rows.dtype)
            loops.sum_bands(powers if analysis.power == 2 else np.sqrt(powers), bank, extents, sums, 0)
            bands[some, :, start:stop] = (
                np.log(np.maximum(sums, LEAST, out=sums), out=sums) if analysis.takes_logs else sums
            )
    for own, stop in zip(bands, stops, strict=True):
        own[:, stop:] = 0
    return energies, bands
