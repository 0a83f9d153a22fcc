"""The descent of `unmix`, compiled. It runs on a tile of frames at once, one in each vector lane."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.unmixing import FLOOR, PATIENCE, PROGRESS, SMALLEST_FACTOR
from ..loops import compiled
from ..simd import add_multiple, load, multiply_by_at_least, store

# A wide tile spreads the cost of starting each loop, but waits for its slowest frame.
_TILE, _VECTOR = 128, 32
_CACHE_LINE = 64
_ZERO, _ONE, _TWO = np.float32(0), np.float32(1), np.float32(2)
_FLOOR, _SMALLEST_FACTOR = np.float32(FLOOR), np.float32(SMALLEST_FACTOR)


@compiled
def unmix(
    bands: Array, lower: Array, weights: Array, widths: Array, max_iter: int, settings: Array, out: Array
) -> None:
    count, dtype = len(widths), bands.dtype
    for row in range(len(bands)):
        for first in range(0, bands.shape[2], _TILE):
            frames = min(_TILE, bands.shape[2] - first)
            lanes = -(-frames // _VECTOR) * _VECTOR
            wanted, peak = np.zeros((count, lanes), dtype), np.zeros(lanes, dtype)
            for band in np.flatnonzero(widths):
                for i in range(frames):
                    wanted[band, i] = np.maximum(bands[row, band, np.uintp(first + i)], _ZERO)
                    peak[i] = np.maximum(peak[i], wanted[band, i])
            levels = np.zeros((count + 1, lanes), dtype)
            for band in np.flatnonzero(widths):
                for i in range(lanes):
                    wanted[band, i] = np.divide(wanted[band, i], peak[i]) if peak[i] > 0 else _ZERO
                    levels[band, i] = np.divide(wanted[band, i], widths[band])
            bins = _aligned_zeros(len(lower), lanes, bands)
            for k, band in enumerate(lower):
                for i in range(lanes):
                    bins[k, i] = (
                        weights[k, 2] * levels[band, i] + weights[k, 3] * levels[band + np.uintp(1), i]
                    )
            _descend(bins, wanted, lower, weights, max_iter, settings)
            for k in range(len(lower)):
                for i in range(frames):
                    out[row, k, np.uintp(first + i)] = peak[i] * bins[k, i]


@compiled
def _aligned_zeros(rows: int, lanes: int, like: Array) -> Array:
    """Vectors that straddle two cache lines would take half as long again."""
    room = np.zeros(rows * lanes + _VECTOR, like.dtype)
    start = -np.intp(room.ctypes.data) % _CACHE_LINE // room.itemsize
    return room[start : start + rows * lanes].reshape(rows, lanes)


@compiled
def _descend(
    bins: Array, wanted: Array, lower: Array, weights: Array, max_iter: int, settings: Array
) -> None:
    tolerance_loss, tolerance_change, rate, momentum = settings
    (count, lanes), dtype = wanted.shape, bins.dtype
    velocity, found = _aligned_zeros(count + 1, lanes, bins), _aligned_zeros(count + 1, lanes, bins)
    loss, keep, push = np.empty(lanes, dtype), np.empty(lanes, dtype), np.empty(lanes, dtype)
    goal, patience = np.full(lanes, np.inf), np.ones(lanes)
    _move(bins, velocity, lower, weights, found)
    for _ in range(max_iter):
        loss[:] = 0
        for band in range(count):
            for i in range(lanes):  # The errors take the place of the sums.
                found[band, i] = np.divide(
                    _TWO * (wanted[band, i] - found[band, i]), wanted[band, i] + found[band, i] + _FLOOR
                )
                loss[i] += found[band, i] * found[band, i]
        for i in range(lanes):
            mean = loss[i] / count
            better = mean < goal[i] and patience[i] > 0
            goal[i] = mean * PROGRESS - tolerance_change if better else goal[i]
            patience[i] = (PATIENCE if better else patience[i] - 1) if mean > tolerance_loss else 0
            keep[i], push[i] = (momentum * better, rate) if patience[i] > 0 else (_ZERO, _ZERO)
        if patience.max() <= 0:
            return
        for band in range(count):
            for i in range(lanes):
                speed, error = velocity[band, i], found[band, i]
                velocity[band, i] = keep[i] * (speed if speed * error > 0 else _ZERO) + push[i] * error
        _move(bins, velocity, lower, weights, found)


@compiled
def _move(bins: Array, velocity: Array, lower: Array, weights: Array, found: Array) -> None:
    """Take a step, and sum the new bins into `found`."""
    found[:] = 0
    lanes, start = bins.shape[1], 0
    for stop in range(1, len(lower) + 1):
        if stop < len(lower) and lower[stop] == lower[start]:
            continue
        # Over the bins between two bands, the bands' values stay in registers.
        for i in range(0, lanes, _VECTOR):
            below = np.intp(lower[start]) * lanes + i
            speed, next_speed = load(velocity, below, _VECTOR), load(velocity, below + lanes, _VECTOR)
            total, next_total = load(found, below, _VECTOR), load(found, below + lanes, _VECTOR)
            for k in range(np.uintp(start), np.uintp(stop)):
                at = np.intp(k) * lanes + i
                factors = add_multiple(add_multiple(_ONE, weights[k, 2], speed), weights[k, 3], next_speed)
                values = multiply_by_at_least(load(bins, at, _VECTOR), factors, _SMALLEST_FACTOR)
                store(bins, at, values)
                total = add_multiple(total, weights[k, 0], values)
                next_total = add_multiple(next_total, weights[k, 1], values)
            store(found, below, total)
            store(found, below + lanes, next_total)
        start = stop
