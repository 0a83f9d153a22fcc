"""Resize RGB bytes with any separable filter, across and then down.

It works in fixed point. Dense floating-point vector code lowers the clock of some Intel cores, which made the
next image's decoding a tenth slower.
"""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inner
from ..simd import (
    HAS_BYTE_PERMUTE,
    add_pair_products,
    clip_to_bytes,
    copy_bytes,
    gather,
    load,
    permute,
    prefetch,
    shift_down,
    shuffler,
    sixteen,
    store,
)

WEIGHT_BITS = 14
_FRACTION_BITS = 6  # Kept between the passes. With a filter's overshoot, a byte then still fits in int16.

# Four output pixels fill sixteen lanes, as red, green, blue and a spare. Each reads two neighbours at a time.
_pair_neighbours = shuffler(8 * p + c + 3 * k for p in range(4) for c in range(4) for k in range(2))
_repeat_weights = shuffler(2 * p + k for p in range(4) for _ in range(4) for k in range(2))
drop_spares = shuffler([4 * p + c for p in range(4) for c in range(3)] + [0] * 4)
_interleave = shuffler(i + 16 * k for i in range(16) for k in range(2))
_repeat_pair = shuffler([0, 1] * 16)


@inner
def add_two_taps(
    total: Any, pixels: Array, start: int, offsets: Array, x: int, weights: Array, at: int
) -> Any:
    """For the output pixels from `x`, add two neighbours each, by the four pairs of `weights` from `at`."""
    values, pairs = gather(pixels, start, offsets, x), load(weights, at, 8)
    return add_pair_products(total, _pair_neighbours(values, values), _repeat_weights(pairs, pairs))


@compiled
def linear_taps(n: int, m: int) -> tuple[Array, Array]:
    """For each of `m` pixels, the first of the two among `n` that it reads, and their weights."""
    first, weights = np.empty(m, np.int32), np.empty((m, 2), np.int16)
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

    Gives `stride` times each first source, and weights as (pairs, pixels, 2), for a multiple of four pixels.
    A tap without weight may lie outside the source.
    """
    start, step, kept_start, kept_step, count = axis[0], axis[1], axis[4], axis[5], axis[6]
    taps, room = weights.shape[1], (count + 3) // 4 * 4
    offsets, pairs = np.empty(room, np.intp), np.empty((taps // 2, room, 2), np.int16)
    for i in range(room):
        output = kept_start + kept_step * min(i, count - 1)
        offsets[i] = stride * (start + first[output] if step > 0 else start - first[output] - taps + 1)
        for t in range(taps):
            pairs[t >> 1, i, t & 1] = weights[output, t if step > 0 else taps - 1 - t]
    return offsets, pairs


@compiled
def resize_linearly(frames: Array, windows: Array, out: Array) -> None:
    """Frames are (F, H, W * 3), and consecutive ones share each row of `windows`."""
    for f in range(len(frames)):
        window = windows[f // (len(frames) // len(windows))]
        down, across = linear_taps(window[2], window[3]), linear_taps(window[9], window[10])
        resize(frames[f], window, *down, *across, False, True, out[f])


@compiled
def resize(
    image: Array,
    window: Array,
    y_first: Array,
    y_taps: Array,
    x_first: Array,
    x_taps: Array,
    bytes_between: bool,
    is_convex: bool,
    out: Array,
) -> None:
    """Apply the window with these 14 numbers to an image of shape (H, W * 3), given the taps of its axes.

    It `is_convex` if each axis has two taps, neither of them negative.
    """
    tops, down = place_taps(window[:7], y_first, y_taps, 1)
    offsets, across = place_taps(window[7:], x_first, x_taps, 3)
    height, length = out.shape
    lowest, highest = min(offsets[0], offsets[-1]), max(offsets[0], offsets[-1]) + 6 * len(across) + 64
    bases, places, weights = _by_sixteen_values(offsets, across)
    stride = image.shape[1]
    line = np.zeros(max(highest - lowest, length + 16), np.uint8)

    # The last source rows that were resized, each at its number modulo a power of two.
    slots, pitch = 2, (3 * len(offsets) + 31) // 16 * 16
    while slots < 2 * len(down):
        slots *= 2
    ring, held, rows = np.zeros(slots * pitch, np.int16), np.full(slots, -1), np.empty(slots, np.intp)

    for y in range(height):
        for t in range(2 * len(down)):
            source = min(max(tops[y] + t, 0), len(image) - 1)
            slot, start = source & (slots - 1), source * stride
            rows[t] = slot * pitch
            if held[slot] == source:
                continue
            held[slot] = source
            for at in range(
                start + lowest, start + highest, 64
            ):  # The processor does not foresee the next rows.
                prefetch(image, at + 3 * stride)
            if start + lowest >= 0 and start + highest <= image.size:
                _across(image, start, offsets, across, bases, places, weights, bytes_between, ring, rows[t])
            else:  # A load would run past an end of the image.
                low, high = max(lowest, 0), min(highest, stride)
                copy_bytes(line, low - lowest, image, start + low, high - low)
                _across(line, -lowest, offsets, across, bases, places, weights, bytes_between, ring, rows[t])
        if is_convex:
            _blend(ring, rows, down, y, out)
        else:
            _down(ring, rows, down, y, WEIGHT_BITS + (0 if bytes_between else _FRACTION_BITS), length, line)
            copy_bytes(out, y * length, line, 0, length)


@compiled
def _by_sixteen_values(offsets: Array, pairs: Array) -> tuple[Array, Array, Array]:
    """The taps as `permute` takes them: for every sixteen output values, a base, 32 places and their weights.

    There are no bases if it cannot be used.
    """
    groups = (3 * len(offsets) + 15) // 16 if HAS_BYTE_PERMUTE else 0
    bases, places = np.empty(groups, np.intp), np.empty((groups, 16, 2), np.int16)
    weights = np.empty((groups, len(pairs), 16, 2), np.int16)
    for group in range(groups):
        first, last = offsets[16 * group // 3], offsets[min((16 * group + 15) // 3, len(offsets) - 1)]
        if abs(last - first) + 6 > 64:
            return bases[:0], places, weights
        bases[group] = min(first, last)
        for lane in range(16):
            x, channel = divmod(np.uintp(min(16 * group + lane, 3 * len(offsets) - 1)), np.uintp(3))
            place = offsets[x] - bases[group] + np.intp(channel)
            places[group, lane, 0], places[group, lane, 1] = place, place + 3
            for pair in range(len(pairs)):
                weights[group, pair, lane, 0], weights[group, pair, lane, 1] = (
                    pairs[pair, x, 0],
                    pairs[pair, x, 1],
                )
    return bases, places, weights


@inner
def _across(
    pixels: Array,
    start: int,
    offsets: Array,
    pairs: Array,
    bases: Array,
    places: Array,
    weights: Array,
    to_bytes: bool,
    ring: Array,
    to: int,
) -> None:
    shift, room = WEIGHT_BITS - (0 if to_bytes else _FRACTION_BITS), len(offsets)
    for group in range(len(bases)):
        lanes, at = load(places, 32 * group, 32), 32 * len(pairs) * group
        total = add_pair_products(
            sixteen(1 << shift - 1), permute(pixels, start + bases[group], lanes), load(weights, at, 32)
        )
        for pair in range(1, len(pairs)):
            values = permute(pixels, start + bases[group] + 6 * pair, lanes)
            total = add_pair_products(total, values, load(weights, at + 32 * pair, 32))
        total = shift_down(total, shift)
        store(ring, to + 16 * group, clip_to_bytes(total) if to_bytes else total)
    for x in range(0, 0 if len(bases) else room, 4):
        total = add_two_taps(sixteen(1 << shift - 1), pixels, start, offsets, x, pairs, 2 * x)
        for pair in range(1, len(pairs)):
            total = add_two_taps(total, pixels, start + 6 * pair, offsets, x, pairs, 2 * (pair * room + x))
        total = shift_down(drop_spares(total, total), shift)
        store(ring, to + 3 * x, clip_to_bytes(total) if to_bytes else total)


@inner
def _down(ring: Array, rows: Array, pairs: Array, y: int, shift: int, length: int, line: Array) -> None:
    for i in range(0, length, 16):
        total = sixteen(1 << shift - 1)
        for pair in range(len(pairs)):
            upper, lower = load(ring, rows[2 * pair] + i, 16), load(ring, rows[2 * pair + 1] + i, 16)
            weights = load(pairs, 2 * (pair * pairs.shape[1] + y), 2)
            total = add_pair_products(total, _interleave(upper, lower), _repeat_pair(weights, weights))
        store(line, i, clip_to_bytes(shift_down(total, shift)))


@inner
def _blend(ring: Array, rows: Array, pairs: Array, y: int, out: Array) -> None:
    """`_down` for two rows that cannot overshoot, which needs only 16 bits."""
    upper, lower, row = ring[rows[0] :], ring[rows[1] :], out[y]
    first, second = pairs[0, y, 0], pairs[0, y, 1]
    for i in range(len(row)):
        above = np.int16((np.int32(np.int16(2 * upper[i])) * np.int32(first)) >> 16)
        below = np.int16((np.int32(np.int16(2 * lower[i])) * np.int32(second)) >> 16)
        total = np.uint16(above + below)
        row[i] = np.uint16(total + 15 + (total >> 5 & 1)) >> 5  # Ties go to even, or a ramp would brighten.
