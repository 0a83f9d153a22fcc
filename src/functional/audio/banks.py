"""Filter banks and the cosine transform, as matrices."""

import math
import warnings
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, limits
from ..._core.arrays import Array
from ..._core.enums import MelType, NormMode, NormType
from ..primitives.audio.constants import Constant

__all__ = ["create_dct", "linear_fbanks", "melscale_fbanks"]

# Slaney's scale has 15 mels up to 1 kHz, and 27 more for each factor of 6.4 above that.
_KNEE_HZ, _KNEE_MELS, _MELS_PER_LOG = 1000, 15, 27 / math.log(6.4)


def melscale_fbanks(
    n_freqs: int,
    f_min: float,
    f_max: float,
    n_mels: int,
    sample_rate: int,
    norm: NormType = NormType.NONE,
    mel_type: MelType = MelType.HTK,
) -> NDArray[np.float32]:
    """Triangular filters, evenly spaced in mels from `f_min` to `f_max`, as NumPy (n_freqs, n_mels).

    The `n_freqs` bins run from 0 to half of `sample_rate`. A filter that falls between two gives a warning.

    >>> F.melscale_fbanks(201, 0, 8000, 40, 16000).shape
    (201, 40)
    """
    bins = checks.count("n_freqs", n_freqs)
    return _as_columns(mel_bank(bins, f_min, f_max, n_mels, sample_rate, norm, mel_type))


def linear_fbanks(
    n_freqs: int, f_min: float, f_max: float, n_filter: int, sample_rate: int
) -> NDArray[np.float32]:
    """Triangular filters, evenly spaced in Hz from `f_min` to `f_max`, as NumPy (n_freqs, n_filter).

    >>> F.linear_fbanks(5, 0, 4000, 1, 8000).T
    array([[0. , 0.5, 1. , 0.5, 0. ]], dtype=float32)
    """
    return _as_columns(linear_bank(checks.count("n_freqs", n_freqs), f_min, f_max, n_filter, sample_rate))


def create_dct(n_mfcc: int, n_mels: int, norm: NormMode = NormMode.NONE) -> NDArray[np.float32]:
    """The first `n_mfcc` cosines of the DCT-II, scaled as in SciPy, as NumPy (n_mels, n_mfcc).

    >>> F.create_dct(2, 2, ap.NormMode.ORTHO)
    array([[ 0.70710677,  0.70710677],
           [ 0.70710677, -0.70710677]], dtype=float32)
    """
    sizes = checks.count("n_mfcc", n_mfcc), checks.count("n_mels", n_mels)
    return _as_columns(cosines(*sizes, checks.member("norm", norm, NormMode)))


def _as_columns(matrix: Constant) -> NDArray[np.float32]:
    return np.array(matrix.values.T, np.float32, order="C")


@lru_cache(maxsize=32)
def cosines(count: int, length: int, norm: NormMode) -> Constant:
    limits.check_table("the matrix of cosines", (count, length), 8)
    matrix = 2 * np.cos(np.pi / length * np.arange(count)[:, None] * (np.arange(length) + 0.5))
    if norm is NormMode.ORTHO:
        matrix /= math.sqrt(2 * length)
        matrix[0] /= math.sqrt(2)
    return Constant(matrix)


def mel_bank(
    bins: int,
    f_min: float,
    f_max: float | None,
    n_mels: int,
    sample_rate: int,
    norm: NormType,
    mel_type: MelType,
) -> Constant:
    """Shape (n_mels, bins)."""
    equal_areas = checks.member("norm", norm, NormType) is NormType.SLANEY
    scale = checks.member("mel_type", mel_type, MelType)
    return _bank(bins, f_min, f_max, "n_mels", n_mels, sample_rate, scale, equal_areas)


def linear_bank(bins: int, f_min: float, f_max: float | None, n_filter: int, sample_rate: int) -> Constant:
    """Shape (n_filter, bins)."""
    return _bank(bins, f_min, f_max, "n_filter", n_filter, sample_rate, None, False)


def _bank(
    bins: int,
    f_min: float,
    f_max: float | None,
    name: str,
    count: int,
    sample_rate: int,
    scale: MelType | None,
    equal_areas: bool,
) -> Constant:
    count, sample_rate = checks.count(name, count), checks.count("sample_rate", sample_rate)
    low = checks.number("f_min", f_min, low=0)
    high = sample_rate // 2 if f_max is None else checks.number("f_max", f_max)
    if low >= high:
        raise ValueError(f"f_min must be below f_max, {high:g}, got {f_min}")
    bank = _triangles(bins, sample_rate / 2, low, high, count, scale, equal_areas)
    if empty := np.count_nonzero(~bank.values.any(axis=1)):
        warnings.warn(
            f"{empty} of the {count} filters are empty, as none of the {bins} frequency bins lies within "
            f"them, so their bands are always 0. Lower {name}, or use a longer transform",
            UserWarning,
            stacklevel=2,
        )
    return bank


@lru_cache(maxsize=32)
def _triangles(
    bins: int, nyquist: float, low: float, high: float, count: int, scale: MelType | None, equal_areas: bool
) -> Constant:
    limits.check_table("the bank of filters", (count, bins), 8)
    corners = _to_hz(np.linspace(_from_hz(low, scale), _from_hz(high, scale), count + 2), scale)[:, None]
    corners[0], corners[-1] = low, high  # The round trip through the scale is not exact.
    left, peak, right = corners[:-2], corners[1:-1], corners[2:]
    hz = np.linspace(0, nyquist, bins)
    weights = np.maximum(np.minimum((hz - left) / (peak - left), (right - hz) / (right - peak)), 0)
    return Constant(weights * 2 / (right - left) if equal_areas else weights)


def _from_hz(hz: float, scale: MelType | None) -> float:
    if scale is MelType.HTK:
        return 2595 * math.log10(1 + hz / 700)
    if scale is MelType.SLANEY:
        return _KNEE_MELS * min(hz / _KNEE_HZ, 1) + _MELS_PER_LOG * math.log(max(hz / _KNEE_HZ, 1))
    return hz


def _to_hz(mels: Array, scale: MelType | None) -> Array:
    if scale is MelType.HTK:
        return 700 * (10 ** (mels / 2595) - 1)
    if scale is MelType.SLANEY:
        return _KNEE_HZ * np.where(
            mels < _KNEE_MELS, mels / _KNEE_MELS, np.exp((mels - _KNEE_MELS) / _MELS_PER_LOG)
        )
    return mels
