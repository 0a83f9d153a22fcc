"""Convolve by overlap-save: short transforms are quicker than one long one, and need less memory."""

from typing import Any

from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from .samples import excerpt, frames_of

_SHORTEST_TRANSFORM = 2048


@primitive
def convolved(rows: Array, responses: Array, start: int, count: int) -> Array:
    """`count` samples, from `start` on, of each row's convolution with its response. One may serve all."""
    fft, taps = namespace(rows).fft, responses.shape[-1]
    size = transform_size(taps, count)
    return convolved_by(fft, rows, fft.rfft(responses, n=size), taps, start, count)


def transform_size(taps: int, count: int) -> int:
    return 1 << min(max(3 * taps, _SHORTEST_TRANSFORM - 1), count + taps).bit_length()


def convolved_by(fft: Any, rows: Array, spectra: Array, taps: int, start: int, count: int) -> Array:
    size = 2 * (spectra.shape[-1] - 1)
    hop, first = size - taps + 1, start - taps + 1
    frames = -(-count // hop)
    cut = frames_of(excerpt(rows, first, start + frames * hop), size, hop)
    whole = fft.irfft(fft.rfft(cut) * spectra[:, None, :], n=size)[..., taps - 1 :]
    return namespace(rows).reshape(whole, (rows.shape[0], frames * hop))[:, :count]
