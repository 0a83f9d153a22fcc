"""The compiled steps around a Fourier transform. Unsigned indices spare Numba a test for negative ones."""

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, summing


@compiled
def cut_frames(rows: Array, window: Array, hop: int, first: int, stop: int) -> Array:
    out = np.empty((len(rows), stop - first, len(window)), window.dtype)
    for row in range(len(rows)):
        for frame in range(first, stop):
            source, target = rows[row, frame * hop :], out[row, frame - first]
            for i in range(len(window)):
                target[i] = source[i] * window[i]
    return out


@compiled
def add_frames(frames: Array, window: Array, hop: int, first: int, out: Array) -> None:
    for row in range(len(frames)):
        for frame in range(frames.shape[1]):
            source, target = frames[row, frame], out[row, (first + frame) * hop :]
            for i in range(len(window)):
                target[i] += source[i] * window[i]


@compiled
def squared_magnitudes(pairs: Array) -> Array:
    """Real and imaginary parts alternate along the last of three axes."""
    out = np.empty((pairs.shape[0], pairs.shape[1], pairs.shape[2] // 2), pairs.dtype)
    source, target = pairs.ravel(), out.ravel()
    for i in range(len(target)):
        real, imaginary = source[np.uintp(2 * i)], source[np.uintp(2 * i + 1)]
        target[i] = real * real + imaginary * imaginary
    return out


@compiled
def sum_bands(powers: Array, bank: Array, extents: Array, out: Array, first: int) -> None:
    """From (rows, bins, frames) into (rows, bands, frames), starting at frame `first`."""
    rows, _, frames = powers.shape
    total = np.empty(frames, powers.dtype)
    for row in range(rows):
        for band in range(len(bank)):
            total[:] = 0
            for k in range(extents[band, 0], extents[band, 1]):
                weight, source = bank[band, k], powers[row, k]
                for frame in range(frames):
                    total[frame] += weight * source[frame]
            target = out[row, band, first:]
            for frame in range(frames):
                target[frame] = total[frame]


@compiled
def to_unit_length(pairs: Array) -> None:
    """In place, on alternating real and imaginary parts. 0 becomes 1."""
    for i in range(len(pairs) // 2):
        real, imaginary = np.float64(pairs[np.uintp(2 * i)]), np.float64(pairs[np.uintp(2 * i + 1)])
        squared = real * real + imaginary * imaginary
        silent = squared == 0
        scale = np.divide(1.0, np.sqrt(squared + silent))
        pairs[np.uintp(2 * i)], pairs[np.uintp(2 * i + 1)] = real * scale + silent, imaginary * scale


@summing
def _sums(samples: Array, centre: float) -> tuple[float, float]:
    """Of the differences from `centre`, and of their squares."""
    total = squares = centre - centre
    for i in range(len(samples)):
        value = samples[i] - centre
        total, squares = total + value, squares + value * value
    return total, squares


@compiled
def cut_kaldi_frames(
    rows: Array,
    window: Array,
    hop: int,
    n_fft: int,
    centres: bool,
    emphasis: float,
    raw: bool,
    first: int,
    stop: int,
    energies: Array,
) -> Array:
    """As `cut_frames`, after Kaldi's steps. Each frame's energy goes to `energies[row, 0, frame]`."""
    size, real = len(window), window.dtype.type
    out = np.zeros((len(rows), stop - first, n_fft), window.dtype)
    for row in range(len(rows)):
        for frame in range(first, stop):
            source, target = rows[row, frame * hop : frame * hop + size], out[row, frame - first]
            mean = _sums(source, real(0))[0] / real(size) if centres else real(0)
            target[0] = (source[0] - mean) * (real(1) - emphasis) * window[0]
            for i in range(size - 1):
                later = np.uintp(i + 1)
                target[later] = (source[later] - mean - emphasis * (source[i] - mean)) * window[later]
            energies[row, 0, frame] = _sums(source, mean)[1] if raw else _sums(target, real(0))[1]
    return out


@compiled
def vocode(directions: Array, sizes: Array, before: Array, shares: Array, phases: Array) -> Array:
    """The frames that lie `shares` past those `before`. The unit numbers in `phases` turn on in place."""
    out = np.empty((len(before), len(phases)), phases.dtype)
    for frame in range(len(before)):
        early, late, share = directions[before[frame]], directions[before[frame] + 1], shares[frame]
        low, high, target = sizes[before[frame]], sizes[before[frame] + 1], out[frame]
        for k in range(len(phases)):
            target[k] = phases[k] * (low[k] + (high[k] - low[k]) * share)
            phases[k] *= late[k] * early[k].conjugate()
    for k in range(len(phases)):
        phases[k] /= abs(phases[k])
    return out
