"""Which pixels a resize reads, and their weights in fixed point, laid out for the loops in `passes.py`.

Arrays are flat, which takes Numba far less time to compile.
"""

import numpy as np

from ...._core.arrays import Array
from ..loops import allocating
from ..simd import HAS_AVX2, HIGH_BYTE_CLEAR, item, load, put, shuffler, store

WEIGHT_BITS = 14
_ROWS_READ_AHEAD = 8

# The pairs of weights for four values of two pixels, by the channel of the first value.
_from_red, _from_green, _from_blue = (
    shuffler(2 * ((channel + lane) // 3) + k for lane in range(4) for k in range(2)) for channel in range(3)
)


@allocating
def linear_taps(n: int, m: int) -> tuple[Array, Array]:
    """For each of `m` pixels, the first of the two among `n` that it reads, and their weights."""
    # With a narrower `first`, this would be compiled to 512-bit vectors.
    first, weights = np.empty(np.intp(m), np.intp), np.empty(2 * m, np.int16)
    stretch = n / m
    for i in range(m):
        position = (i + 0.5) * stretch - 0.5
        position = 0.0 if position < 0 else n - 1.0 if position > n - 1 else position
        second = np.int16((position - np.intp(position)) * (1 << WEIGHT_BITS) + 0.5)
        put(first, i, np.intp(position))
        put(weights, 2 * i, (1 << WEIGHT_BITS) - second)
        put(weights, 2 * i + 1, second)
    return first, weights


@allocating
def place_taps(
    window: Array, axis: int, backwards: bool, first: Array, weights: Array, stride: int
) -> tuple[Array, Array]:
    """The taps of the kept pixels of the axis whose numbers begin at `axis`, by ascending source pixels.

    Gives `stride` times each first source, and weights as (pairs, pixels, 2). The last pixel is repeated up
    to a multiple of sixteen. A tap without weight may lie outside the source.
    """
    start, step = item(window, axis), item(window, axis + 1)
    kept_start, kept_step, count = item(window, axis + 4), item(window, axis + 5), item(window, axis + 6)
    taps, room = len(weights) // len(first), count + 15 & -16
    offsets, pairs = np.empty(room, np.intp), np.empty(room * taps, np.int16)
    for i in range(room):
        kept = i if i < count else count - 1
        output = kept_start + kept_step * (count - 1 - kept if backwards else kept)
        source = item(first, output)
        put(offsets, i, stride * (start + source if step > 0 else start - source - taps + 1))
        for t in range(taps):
            weight = item(weights, output * taps + (t if step > 0 else taps - 1 - t))
            put(pairs, 2 * ((t >> 1) * room + i) + (t & 1), weight)
    return offsets, pairs


@allocating
def by_four_values(offsets: Array, pairs: Array) -> tuple[Array, Array, Array]:
    """Taps of RGB pixels as `pick_bytes` takes them: for four output values, a base, places and weights.

    The second and third of every four such runs change places, which `pack` undoes. There are no bases if
    the taps of a run lie too far apart.
    """
    room = len(offsets)
    runs, count = 3 * room // 4 if HAS_AVX2 else 0, len(pairs) // (2 * room)
    for x in range(1, room):
        if not -10 <= item(offsets, x) - item(offsets, x - 1) <= 10:
            runs = 0
    bases, places = np.empty(runs, np.intp), np.empty(8 * runs, np.int16)
    weights = np.empty(8 * runs * count, np.int16)
    for run in range(runs):
        value = 4 * (run & ~3 | run >> 1 & 1 | run << 1 & 2)
        x, channel = value // 3, value % 3
        here, following = item(offsets, x), item(offsets, x + 1)
        base = here if here < following else following
        put(bases, run, base)
        for lane in range(4):
            place = channel + lane + (here if channel + lane < 3 else following - 3) - base + HIGH_BYTE_CLEAR
            put(places, 8 * run + 2 * lane, place)
            put(places, 8 * run + 2 * lane + 1, place + 3)
        for pair in range(count):
            two = load(pairs, 2 * (pair * room + x), 4)
            if channel == 0:
                four = _from_red(two, two)
            else:
                four = _from_green(two, two) if channel == 1 else _from_blue(two, two)
            store(weights, 8 * (pair * runs + run), four)
    return bases, places, weights


@allocating
def rows_to_read(
    tops: Array, count: int, taps: int, height: int, slots: int, pitch: int
) -> tuple[Array, Array, Array]:
    """The rows under the taps from `count` ascending `tops`, once each, and then the last a few times more.

    Also gives how many of them each output needs, and where each tap lies in a ring that they fill in turn.
    """
    sources = np.empty(count * taps + _ROWS_READ_AHEAD, np.intp)
    needed, places = np.empty(count, np.intp), np.empty(count * taps, np.intp)
    found, last = 0, -1
    for y in range(count):
        for t in range(taps):
            row = item(tops, y) + t
            row = 0 if row < 0 else height - 1 if row >= height else row
            if row > last:
                put(sources, found, row)
                found, last = found + 1, row
            put(places, y * taps + t, (found - 1 - (last - row) & slots - 1) * pitch)
        put(needed, y, found)
    for i in range(_ROWS_READ_AHEAD):
        put(sources, found + i, last)
    return sources, needed, places
