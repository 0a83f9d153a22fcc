"""Short-time transforms, a block of frames at a time: SciPy transforms, and Numba does the rest."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.constants import Constant
from ...registry import register
from .blocks import blocks, read_only
from .deferred import fft, spectral_loops

_NEEDS = ["numba", "scipy.fft"]


def _frame_count(rows: Array, window: Constant, hop: int) -> int:
    return int(rows.shape[1] - window.values.size) // hop + 1


def _frames_in_blocks(rows: Array, window: Constant, hop: int) -> Iterator[tuple[slice, slice, Array]]:
    rows, weights = read_only(rows), window.like(rows)
    for some, frames in blocks(len(rows), _frame_count(rows, window, hop), len(weights)):
        yield some, frames, spectral_loops().cut_frames(rows[some], weights, hop, frames.start, frames.stop)


@register("frame_spectra", "numpy", requires=_NEEDS, extra="cpu")
def frame_spectra(rows: Array, window: Constant, hop: int) -> Array:
    shape = len(rows), _frame_count(rows, window, hop), window.values.size // 2 + 1
    out = np.empty(shape, np.result_type(rows, 1j))
    for some, frames, cut in _frames_in_blocks(rows, window, hop):
        out[some, frames] = fft().rfft(cut)
    return out


@register("band_powers", "numpy", requires=_NEEDS, extra="cpu")
def band_powers(rows: Array, window: Constant, hop: int, power: float, bank: Constant | None) -> Array:
    height = window.values.size // 2 + 1 if bank is None else len(bank.values)
    out = np.empty(
        (len(rows), height, _frame_count(rows, window, hop)), np.result_type(rows, 1.0 if power else 1j)
    )
    for some, frames, cut in _frames_in_blocks(rows, window, hop):
        spectra = np.ascontiguousarray(fft().rfft(cut.mT, axis=1))  # It transposes at no cost.
        if power:
            spectra = spectral_loops().squared_magnitudes(spectra.view(rows.dtype))
            if power != 2:
                spectra **= power / 2
        if bank is None:
            out[some, :, frames] = spectra
        else:
            spectral_loops().sum_bands(spectra, bank.like(rows), _extents(bank), out[some], frames.start)
    return out


@lru_cache(maxsize=32)
def _extents(bank: Constant) -> Array:
    """The range of bins outside which each band's weights are 0."""
    used = bank.values != 0
    stops = np.where(used.any(axis=1), used.shape[1] - used[:, ::-1].argmax(axis=1), 0)
    return np.stack([used.argmax(axis=1), stops], axis=1)


@register("overlap_add", "numpy", requires=_NEEDS, extra="cpu")
def overlap_add(spectra: Array, window: Constant, hop: int) -> Array:
    rows, count, _ = spectra.shape
    out = np.zeros((rows, (count - 1) * hop + window.values.size), spectra.real.dtype.name)
    weights = window.like(out)
    for some, frames in blocks(rows, count, len(weights)):
        waves = fft().irfft(spectra[some, frames], len(weights))
        spectral_loops().add_frames(np.ascontiguousarray(waves), weights, hop, frames.start, out[some])
    return out


@register("direction", "numpy", requires=["numba"], extra="cpu")
def direction(numbers: Array) -> Array:
    out = np.array(numbers, numbers.dtype.name, order="C")
    spectral_loops().to_unit_length(out.reshape(-1).view(out.real.dtype))
    return out
