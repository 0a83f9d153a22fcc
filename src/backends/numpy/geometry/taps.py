"""Which pixels a resize reads, and their weights in fixed point, laid out for the loops in `passes.py`."""

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled
from ..simd import HAS_AVX2, HIGH_BYTE_CLEAR, load, shuffler, store

WEIGHT_BITS = 14

# The pairs of weights for four values of two pixels, by the channel of the first value.
_from_red, _from_green, _from_blue = (
    shuffler(2 * ((channel + lane) // 3) + k for lane in range(4) for k in range(2)) for channel in range(3)
)


@compiled
def linear_taps(n: int, m: int) -> tuple[Array, Array]:
    """For each of `m` pixels, the first of the two among `n` that it reads, and their weights."""
    # With a narrower `first`, this would be compiled to 512-bit vectors.
    first, weights = np.empty(m, np.intp), np.empty((m, 2), np.int16)
    stretch = n / m
    for i in range(m):
        position = min(max((i + 0.5) * stretch - 0.5, 0.0), n - 1.0)
        first[i] = int(position)
        weights[i, 1] = (position - first[i]) * (1 << WEIGHT_BITS) + 0.5
        weights[i, 0] = (1 << WEIGHT_BITS) - weights[i, 1]
    return first, weights


@compiled
def place_taps(axis: Array, first: Array, weights: Array, stride: int) -> tuple[Array, Array]:
    """The taps of the kept pixels of a window's axis, each in ascending order of its source pixels.

    Gives `stride` times each first source, and weights as (pairs, pixels, 2). The last pixel is repeated up
    to a multiple of sixteen. A tap without weight may lie outside the source.
    """
    start, step, kept_start, kept_step, count = axis[0], axis[1], axis[4], axis[5], axis[6]
    taps, room = weights.shape[1], (count + 15) // 16 * 16
    offsets, pairs = np.empty(room, np.intp), np.empty((taps // 2, room, 2), np.int16)
    for i in range(room):
        output = kept_start + kept_step * min(i, count - 1)
        offsets[i] = stride * (start + first[output] if step > 0 else start - first[output] - taps + 1)
        for t in range(taps):
            pairs[t >> 1, i, t & 1] = weights[output, t if step > 0 else taps - 1 - t]
    return offsets, pairs


@compiled
def by_four_values(offsets: Array, pairs: Array) -> tuple[Array, Array, Array]:
    """Taps of RGB pixels as `pick_bytes` takes them: for four output values, a base, places and weights.

    The second and third of every four such runs change places, which `pack` undoes. There are no bases if
    the taps of a run lie too far apart.
    """
    runs = 3 * len(offsets) // 4 if HAS_AVX2 else 0
    bases, places = np.empty(runs, np.intp), np.empty((runs, 4, 2), np.int16)
    weights = np.empty((len(pairs), runs, 4, 2), np.int16)
    for run in range(np.uintp(runs)):
        value = np.uintp(4 * (run & ~3 | run >> 1 & 1 | run << 1 & 2))
        x, channel = divmod(value, np.uintp(3))
        here, following = offsets[x], offsets[x + np.uintp(1)]
        if abs(following - here) + 6 > 16:
            return bases[:0], places, weights
        bases[run] = min(here, following)
        for lane in range(4):
            place = np.intp(channel) + lane
            place += (here if place < 3 else following - 3) - min(here, following) + HIGH_BYTE_CLEAR
            places[run, lane, 0], places[run, lane, 1] = place, place + 3
        for pair in range(len(pairs)):
            two = load(pairs, 2 * (pair * len(offsets) + np.intp(x)), 4)
            if channel == 0:
                four = _from_red(two, two)
            else:
                four = _from_green(two, two) if channel == 1 else _from_blue(two, two)
            store(weights, 8 * (pair * runs + np.intp(run)), four)
    return bases, places, weights


@compiled
def rows_to_read(tops: Array, taps: int, height: int) -> tuple[Array, Array]:
    """The rows under the taps from ascending `tops`, once each, and for each tap its place among them."""
    rows, places = np.empty(min(len(tops) * taps, height), np.intp), np.empty((len(tops), taps), np.intp)
    count = 0
    for y in range(len(tops)):
        for t in range(taps):
            row = min(max(tops[y] + t, 0), height - 1)
            if count == 0 or row > rows[count - 1]:
                rows[count] = row
                count += 1
            places[y, t] = count - 1 - (rows[count - 1] - row)
    return rows[:count], places
