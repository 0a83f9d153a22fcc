"""Short-time transforms, a block of frames at a time: SciPy transforms, and Numba does the rest."""

from collections.abc import Iterator

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.constants import Constant
from ....functional.primitives.audio.fourier import band_extents
from ...registry import register
from ..deferred import compiled_module
from .blocks import blocks, read_only

_LOOPS = "audio.spectral_loops"
_NEEDS = ["numba", "scipy.fft"]


def _frame_count(rows: Array, window: Constant, hop: int) -> int:
    return int(rows.shape[1] - window.values.size) // hop + 1


def _frames_in_blocks(rows: Array, window: Constant, hop: int) -> Iterator[tuple[slice, slice, Array]]:
    rows, weights = read_only(rows), window.like(rows)
    for some, frames in blocks(len(rows), _frame_count(rows, window, hop), len(weights)):
        yield (
            some,
            frames,
            compiled_module(_LOOPS).cut_frames(rows[some], weights, hop, frames.start, frames.stop),
        )


@register("frame_spectra", "numpy", requires=_NEEDS, extra="cpu")
def frame_spectra(rows: Array, window: Constant, hop: int) -> Array:
    from scipy import fft

    shape = len(rows), _frame_count(rows, window, hop), window.values.size // 2 + 1
    out = np.empty(shape, np.result_type(rows, 1j))
    for some, frames, cut in _frames_in_blocks(rows, window, hop):
        out[some, frames] = fft.rfft(cut)
    return out


@register("band_powers", "numpy", requires=_NEEDS, extra="cpu")
def band_powers(rows: Array, window: Constant, hop: int, power: float, bank: Constant | None) -> Array:
    from scipy import fft

    height = window.values.size // 2 + 1 if bank is None else len(bank.values)
    out = np.empty(
        (len(rows), height, _frame_count(rows, window, hop)), np.result_type(rows, 1.0 if power else 1j)
    )
    for some, frames, cut in _frames_in_blocks(rows, window, hop):
        spectra = np.ascontiguousarray(fft.rfft(cut.mT, axis=1))  # It transposes at no cost.
        if power:
            spectra = compiled_module(_LOOPS).squared_magnitudes(spectra.view(rows.dtype))
            if power != 2:
                spectra **= power / 2
        if bank is None:
            out[some, :, frames] = spectra
        else:
            compiled_module(_LOOPS).sum_bands(
                spectra, bank.like(rows), band_extents(bank), out[some], frames.start
            )
    return out


@register("overlap_add", "numpy", requires=_NEEDS, extra="cpu")
def overlap_add(spectra: Array, window: Constant, hop: int) -> Array:
    from scipy import fft

    rows, count, _ = spectra.shape
    out = np.zeros((rows, (count - 1) * hop + window.values.size), spectra.real.dtype.name)
    weights = window.like(out)
    for some, frames in blocks(rows, count, len(weights)):
        waves = fft.irfft(spectra[some, frames], len(weights))
        compiled_module(_LOOPS).add_frames(np.ascontiguousarray(waves), weights, hop, frames.start, out[some])
    return out


@register("direction", "numpy", requires=["numba"], extra="cpu")
def direction(numbers: Array) -> Array:
    out = np.array(numbers, numbers.dtype.name, order="C")
    compiled_module(_LOOPS).to_unit_length(out.reshape(-1).view(out.real.dtype))
    return out
