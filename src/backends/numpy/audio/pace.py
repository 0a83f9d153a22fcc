"""Each row at its own pace, and only as far as it goes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...._core import memory
from ...._core.arrays import Array
from ....functional.primitives.audio.constants import Constant
from ....functional.primitives.audio.fourier import NO_WEIGHT
from ....functional.primitives.audio.pace import HOPS_IN_A_FRAME, UNCHANGED, sinc_for
from ....functional.primitives.audio.padded import scaled_up
from ....functional.primitives.audio.samples import excerpt
from ...registry import register
from ..deferred import compiled_module
from .blocks import blocks, read_only
from .polyphase import polyphase_into


def _each_row(
    rows: Array, paces: Array, lengths: Array, count: int, play: Callable[[Array, int, Array], Any]
) -> Array:
    """`play` gets a row whose pace changes, that pace, and the room for its result."""
    out = memory.empty((len(rows), count), rows.dtype)
    for i, (pace, length) in enumerate(zip(paces.ravel().tolist(), lengths.ravel().tolist(), strict=True)):
        row, end = rows[i : i + 1, :length], scaled_up(length, UNCHANGED, pace)
        out[i, end:] = 0
        if pace == UNCHANGED:
            out[i, :end] = row[0]
        elif length:
            play(row, pace, out[i : i + 1, :end])
    return out


@register("resample_rows", "numpy", requires=["numba"], extra="cpu")
def resample_rows(rows: Array, paces: Array, lengths: Array, count: int, fastest: int) -> Array:
    return _each_row(
        rows, paces, lengths, count, lambda row, pace, out: polyphase_into(row, sinc_for(pace), out)
    )


@register("stretch_rows", "numpy", requires=["numba", "scipy.fft"], extra="cpu")
def stretch_rows(rows: Array, paces: Array, lengths: Array, count: int, window: Constant) -> Array:
    return _each_row(rows, paces, lengths, count, partial(_stretch, window.like(rows)))


def _stretch(window: Array, row: Array, pace: int, target: Array) -> None:
    from scipy import fft

    loops, size = compiled_module("audio.spectral_loops"), len(window)
    margin, hop = size // 2, size // HOPS_IN_A_FRAME
    frames = row.shape[1] // hop + 1
    count = scaled_up(frames, UNCHANGED, pace)
    phases, tail = None, np.zeros((2, 1, size - hop), row.dtype)
    for _, block in blocks(1, count, size):
        before, parts = np.divmod(np.arange(block.start, block.stop) * pace, UNCHANGED)
        first, read = int(before[0]), int(before[-1] - before[0]) + 2
        samples = excerpt(row, first * hop - margin, (first + read - 1) * hop + margin)
        spectra = fft.rfft(loops.cut_frames(read_only(samples), window, hop, 0, read)[0])
        spectra[frames - first :] = 0
        sizes = np.abs(spectra)
        loops.to_unit_length(spectra.reshape(-1).view(row.dtype))
        phases = spectra[0].copy() if phases is None else phases
        stretched = loops.vocode(
            spectra, sizes, before - first, (parts / UNCHANGED).astype(row.dtype), phases
        )
        sums = np.concatenate([tail, np.zeros((2, 1, len(before) * hop), row.dtype)], axis=-1)
        loops.add_frames(fft.irfft(stretched, size)[None], window, hop, 0, sums[0])
        loops.add_frames(np.tile(window, (1, len(before), 1)), window, hop, 0, sums[1])
        # The next block adds to the tail, and writes it again.
        start, tail = block.start * hop - margin, sums[..., hop - size :]
        room = target[:, max(start, 0) : max(start + sums.shape[-1], 0)]
        wave, weights = sums[..., max(-start, 0) :][..., : room.shape[1]]
        np.divide(wave, np.where(weights < NO_WEIGHT, np.inf, weights), out=room)
