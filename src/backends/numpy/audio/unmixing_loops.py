"""The descent of `unmix`, compiled. It runs on a tile of frames at once, one in each vector lane."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.unmixing import FLOOR, PATIENCE, PROGRESS, SMALLEST_FACTOR
from ..formulas import Lanes
from ..loops import compiled, inner
from ..simd import item, load, on_floats, store

_TILE = 32
_CACHE_LINE = 64
_ZERO = np.float32(0)


@compiled
def unmix(
    bands: Array, lower: Array, weights: Array, widths: Array, max_iter: int, settings: Array, out: Array
) -> None:
    count, dtype, used = len(widths), bands.dtype, np.flatnonzero(widths)
    for row in range(len(bands)):
        for first in range(0, bands.shape[2], _TILE):
            frames = min(_TILE, bands.shape[2] - first)
            wanted, peak = _aligned_zeros(count, bands), np.zeros(_TILE, dtype)
            for band in used:
                for i in range(frames):
                    wanted[band, i] = np.maximum(bands[row, band, np.uintp(first + i)], _ZERO)
                    peak[i] = np.maximum(peak[i], wanted[band, i])
            levels = np.zeros((count + 1, _TILE), dtype)
            for band in used:
                for i in range(_TILE):
                    wanted[band, i] = np.divide(wanted[band, i], peak[i]) if peak[i] > 0 else _ZERO
                    levels[band, i] = np.divide(wanted[band, i], widths[band])
            bins = _aligned_zeros(len(lower), bands)
            for k, band in enumerate(lower):
                for i in range(_TILE):
                    bins[k, i] = (
                        weights[k, 2] * levels[band, i] + weights[k, 3] * levels[band + np.uintp(1), i]
                    )
            _descend(bins, wanted, lower, weights, max_iter, settings)
            for k in range(len(lower)):
                for i in range(frames):
                    out[row, k, np.uintp(first + i)] = peak[i] * bins[k, i]


@compiled
def _aligned_zeros(rows: int, like: Array) -> Array:
    """Vectors that straddle two cache lines would take half as long again."""
    room = np.zeros((rows + 1) * _TILE, like.dtype)
    start = -np.intp(room.ctypes.data) % _CACHE_LINE // room.itemsize
    return room[start : start + rows * _TILE].reshape(rows, _TILE)


@compiled
def _descend(
    bins: Array, wanted: Array, lower: Array, weights: Array, max_iter: int, settings: Array
) -> None:
    tolerance_loss, tolerance_change, rate, momentum = settings
    count, dtype = len(wanted), bins.dtype
    velocity, found = _aligned_zeros(count + 1, bins), _aligned_zeros(count + 1, bins)
    loss, keep, push = np.empty(_TILE, dtype), np.empty(_TILE, dtype), np.empty(_TILE, dtype)
    goal, patience = np.full(_TILE, np.inf), np.ones(_TILE)
    zeros = load(found, 0, _TILE)
    _move(bins, velocity, lower, weights, found)
    for _ in range(max_iter):
        squares = zeros
        for at in range(0, count * _TILE, _TILE):  # The errors take the place of the sums.
            errors = _errors(load(wanted, at, _TILE), load(found, at, _TILE))
            store(found, at, errors)
            squares = _add_product(squares, errors, errors)
        store(loss, 0, squares)
        going = False
        for i in range(_TILE):
            mean = np.divide(loss[i], count)
            better = (mean < goal[i]) & (patience[i] > 0)
            goal[i] = mean * PROGRESS - tolerance_change if better else goal[i]
            patience[i] = (PATIENCE if better else patience[i] - 1) if mean > tolerance_loss else 0
            keep[i], push[i] = (momentum * better, rate) if patience[i] > 0 else (_ZERO, _ZERO)
            going |= patience[i] > 0
        if not going:
            return
        keeps, pushes = load(keep, 0, _TILE), load(push, 0, _TILE)
        for at in range(0, count * _TILE, _TILE):
            store(velocity, at, _speed(load(velocity, at, _TILE), load(found, at, _TILE), keeps, pushes))
            store(found, at, zeros)
        _move(bins, velocity, lower, weights, found)


@inner
def _move(bins: Array, velocity: Array, lower: Array, weights: Array, found: Array) -> None:
    """Take a step, and add the new bins to `found`."""
    k = 0
    while k < len(lower):  # Over the bins between two bands, the bands' values stay in registers.
        band = item(lower, k)
        below = np.intp(band) * _TILE
        speed, next_speed = load(velocity, below, _TILE), load(velocity, below + _TILE, _TILE)
        total, next_total = load(found, below, _TILE), load(found, below + _TILE, _TILE)
        while k < len(lower) and item(lower, k) == band:
            share, next_share = item(weights, 4 * k + 2), item(weights, 4 * k + 3)
            values = _moved(load(bins, k * _TILE, _TILE), share, speed, next_share, next_speed)
            store(bins, k * _TILE, values)
            total = _add_product(total, item(weights, 4 * k), values)
            next_total = _add_product(next_total, item(weights, 4 * k + 1), values)
            k += 1
        store(found, below, total)
        store(found, below + _TILE, next_total)


@on_floats
def _errors(wanted: Lanes, found: Lanes) -> Lanes:
    return 2 * (wanted - found) / (wanted + found + FLOOR)


@on_floats
def _speed(speed: Lanes, error: Lanes, keep: Lanes, push: Lanes) -> Lanes:
    return keep * (speed * error > 0).where(speed, 0) + push * error


@on_floats
def _moved(bins: Lanes, share: Lanes, speed: Lanes, next_share: Lanes, next_speed: Lanes) -> Lanes:
    factor = 1 + share * speed + next_share * next_speed
    return bins * (factor < SMALLEST_FACTOR).where(SMALLEST_FACTOR, factor)


@on_floats
def _add_product(total: Lanes, a: Lanes, b: Lanes) -> Lanes:
    return total + a * b
