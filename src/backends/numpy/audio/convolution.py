"""Overlap-save in blocks, through SciPy, which transforms several frames at once."""

from ...._core import memory
from ...._core.arrays import Array
from ....functional.primitives.audio.convolution import convolved_by, transform_size
from ...registry import register
from .blocks import blocks


@register("convolved", "numpy", requires=["scipy.fft"], extra="cpu")
def convolved(rows: Array, responses: Array, start: int, count: int) -> Array:
    from scipy import fft

    out, taps = memory.empty((len(rows), count), rows.dtype), responses.shape[-1]
    size = transform_size(taps, count)
    spectra, hop = fft.rfft(responses, size), size - taps + 1
    for some, frames in blocks(len(rows), -(-count // hop), size, fewest=8):
        target = out[some, frames.start * hop : frames.stop * hop]
        own = spectra if len(spectra) == 1 else spectra[some]
        target[...] = convolved_by(fft, rows[some], own, taps, start + frames.start * hop, target.shape[1])
    return out
