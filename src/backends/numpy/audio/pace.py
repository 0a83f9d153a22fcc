"""Each row at its own pace, and only as far as it goes."""

import numpy as np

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


def _each_row(rows: Array, paces: Array, lengths: Array, out: Array) -> list[tuple[Array, int, Array]]:
    """Copy the rows that keep their pace. List the others, each with its pace and the room for its result."""
    changing = []
    for i, (pace, length) in enumerate(zip(paces.ravel().tolist(), lengths.ravel().tolist(), strict=True)):
        row, target = rows[i : i + 1, :length], out[i : i + 1, : scaled_up(length, UNCHANGED, pace)]
        if pace == UNCHANGED:
            target[...] = row
        elif length:
            changing.append((row, pace, target))
    return changing


@register("resample_rows", "numpy")
def resample_rows(rows: Array, paces: Array, lengths: Array, count: int, fastest: int) -> Array:
    out = np.zeros((len(rows), count), rows.dtype)
    for row, pace, target in _each_row(rows, paces, lengths, out):
        polyphase_into(row, sinc_for(pace), target)
    return out


@register("stretch_rows", "numpy", requires=["numba", "scipy.fft"], extra="cpu")
def stretch_rows(rows: Array, paces: Array, lengths: Array, count: int, window: Constant) -> Array:
    out = np.zeros((len(rows), count), rows.dtype)
    for row, pace, target in _each_row(rows, paces, lengths, out):
        _stretch(row, pace, window.like(rows), target)
    return out


def _stretch(row: Array, pace: int, window: Array, target: Array) -> None:
    from scipy import fft

    loops, size = compiled_module("audio.spectral_loops"), len(window)
    margin, hop = size // 2, size // HOPS_IN_A_FRAME
    frames = row.shape[1] // hop + 1
    count = scaled_up(frames, UNCHANGED, pace)
    summed, weights = np.zeros((2, 1, max((count - 1) * hop + size, margin + target.shape[1])), row.dtype)
    phases = None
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
        loops.add_frames(fft.irfft(stretched, size)[None], window, hop, block.start, summed)
        loops.add_frames(np.tile(window, (1, len(before), 1)), window, hop, block.start, weights)
    kept = np.s_[:, margin : margin + target.shape[1]]
    np.divide(summed[kept], weights[kept], out=target, where=weights[kept] >= NO_WEIGHT)
