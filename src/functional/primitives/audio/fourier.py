"""The short-time Fourier transform and its inverse. A window is as long as the transform."""

from functools import lru_cache

import numpy as np

from ...._core.arrays import Array, beside, fresh_copy, namespace
from ...._core.dispatch import primitive
from ..projection import project
from .constants import Constant
from .padded import times
from .samples import as_complex, excerpt, frames_of, pad_time

NO_WEIGHT = 1e-11  # Of the squared windows on a sample, as a share of their peak.


@primitive
def frame_spectra(rows: Array, window: Constant, hop: int) -> Array:
    """The one-sided transform of each whole frame, as complex (rows, frames, bins)."""
    return namespace(rows).fft.rfft(frames_of(rows, window.values.size, hop) * window.like(rows))


@primitive
def band_powers(rows: Array, window: Constant, hop: int, power: float, bank: Constant | None) -> Array:
    """The magnitudes of `frame_spectra` to a `power`, as contiguous (rows, bins, frames).

    A `bank` of shape (bands, bins) sums the bins into bands. A `power` of 0 keeps the complex numbers.
    """
    spectra = frame_spectra(rows, window, hop)
    powers = namespace(rows).matrix_transpose(magnitude(spectra, power) if power else spectra)
    return fresh_copy(powers) if bank is None else project(bank.like(rows), powers)


@lru_cache(maxsize=64)
def band_extents(bank: Constant) -> Array:
    """For kernels: the range of bins outside which each band's weights are 0, as NumPy int32 (bands, 2)."""
    used = bank.values != 0
    stops = np.where(used.any(axis=1), used.shape[1] - used[:, ::-1].argmax(axis=1), 0)
    return np.stack([used.argmax(axis=1), stops], axis=1).astype(np.int32)


@primitive
def magnitude(numbers: Array, power: float) -> Array:
    """`abs(numbers) ** power`, with a gradient of 0 rather than NaN at 0."""
    xp = namespace(numbers)
    if power == 2:
        return xp.real(numbers) ** 2 + xp.imag(numbers) ** 2
    lengths = xp.abs(numbers)
    if power == 1:
        return lengths
    silent = lengths == 0
    return xp.where(silent, 0.0**power, xp.where(silent, 1.0, lengths) ** power)


@primitive
def direction(numbers: Array) -> Array:
    """Complex numbers scaled to a magnitude of 1. The direction of 0 is 1."""
    xp = namespace(numbers)
    lengths = xp.abs(numbers)
    silent = lengths < float(xp.finfo(lengths.dtype).smallest_normal)
    return xp.where(silent, 1 + 0j, numbers * (1 / xp.where(silent, 1.0, lengths)))


@primitive
def overlap_add(spectra: Array, window: Constant, hop: int) -> Array:
    """Invert (rows, frames, bins), window the frames, and add them up `hop` samples apart."""
    xp, size = namespace(spectra), window.values.size
    # A real signal has real bins at 0 and at half the rate. Given others, cuFFT's result is undefined.
    is_real = beside(2 * np.arange(spectra.shape[-1]) % size == 0, spectra)
    frames = xp.fft.irfft(xp.where(is_real, as_complex(xp.real(spectra)), spectra), n=size)
    return add_frames(frames * window.like(frames), hop)


def add_frames(frames: Array, hop: int) -> Array:
    """Lay (rows, frames, length) out `hop` samples apart, and sum them."""
    xp = namespace(frames)
    rows, count, length = frames.shape
    layers = -(-length // hop)
    # Layer k holds the k-th hop of every frame. Read back in lines that are one hop shorter than
    # they were written, each layer starts one hop later than the one before.
    pieces = xp.reshape(excerpt(frames, 0, layers * hop), (rows, count, layers, hop))
    lines = xp.reshape(xp.permute_dims(pieces, (0, 2, 1, 3)), (rows, layers, count * hop))
    flat = xp.reshape(pad_time(lines, 0, layers * hop), (rows, layers * (count + layers) * hop))
    line = (count + layers - 1) * hop
    total = xp.sum(xp.reshape(flat[:, : layers * line], (rows, layers, line)), axis=1)
    return total[:, : (count - 1) * hop + length]


def overlap_add_clips(spectra: Array, counts: Array, window: Constant, hop: int) -> Array:
    """`overlap_add` with the windows undone, for rows of a column of `counts` frames and then zeros."""
    xp, summed = namespace(spectra), overlap_add(spectra, window, hop)
    used = times(counts, spectra.shape[1]) < counts
    weights = add_frames(xp.where(used[..., None], window.like(summed) ** 2, 0.0), hop)
    unreached = weights < NO_WEIGHT * float(window.values.max()) ** 2
    return xp.where(unreached, 0.0, summed / xp.where(unreached, 1.0, weights))
