"""The two passes of a resize of RGB bytes: across into rows of int16, and down from those into bytes.

They keep to 256-bit vectors. One wider instruction lowers the clock of some Intel cores for long enough to
make the decoding of the next image a tenth slower.
"""

from typing import Any

from ...._core.arrays import Array
from ..loops import inlined, inner
from ..simd import (
    add_high_products,
    add_pair_products,
    clip_to_bytes,
    gather,
    item,
    load,
    pack,
    pick_bytes,
    prefetch,
    repeated,
    round_off,
    shift_down,
    shuffler,
    store,
    widener,
)
from .taps import WEIGHT_BITS

ROWS_AT_ONCE = 4
SPARE_VALUES = 48  # As many as a pass takes at once, and so may go past the end of a row.
FRACTION_BITS = 6  # Kept between the passes. With a filter's overshoot, a byte then still fits in int16.

# Of four pixels, one vector holds the even ones and another the odd, as red, green, blue and a spare. Each
# value reads two neighbours at a time.
_even_neighbours, _odd_neighbours = (
    widener(8 * p + c + 3 * k for p in pixels for c in range(4) for k in range(2))
    for pixels in ((0, 2), (1, 3))
)
_even_weights, _odd_weights = (
    shuffler(2 * p + k for p in pixels for _ in range(4) for k in range(2)) for pixels in ((0, 2), (1, 3))
)
_drop_spares = shuffler([4 * p + c for p in range(4) for c in range(3)] + [0] * 4)
# The order of these is the one that `pack` undoes.
_interleave_first = shuffler(i + 16 * k for i in (0, 1, 2, 3, 8, 9, 10, 11) for k in range(2))
_interleave_second = shuffler(i + 16 * k for i in (4, 5, 6, 7, 12, 13, 14, 15) for k in range(2))
_repeat_pair = shuffler([0, 1] * 8)


@inlined
def start_sums(shift: int) -> Any:
    """The sums for four pixels, from which `shift` bits will be dropped."""
    half = repeated(1 << shift - 1, 8)
    return half, half


@inlined
def add_two_taps(
    sums: Any, pixels: Array, start: int, offsets: Array, x: int, weights: Array, at: int
) -> Any:
    """For the four pixels from `x`, add two neighbours each, by the four pairs of `weights` from `at`."""
    values, pairs = gather(pixels, start, offsets, x), load(weights, at, 8)
    even = add_pair_products(sums[0], _even_neighbours(values), _even_weights(pairs, pairs))
    return even, add_pair_products(sums[1], _odd_neighbours(values), _odd_weights(pairs, pairs))


@inlined
def end_sums(sums: Any, shift: int) -> Any:
    """The twelve values of the four pixels as int16, and four of no use."""
    both = pack(shift_down(sums[0], shift), shift_down(sums[1], shift))
    return _drop_spares(both, both)


@inner
def across_by_pixels(
    pixels: Array, start: int, ahead: int, offsets: Array, pairs: Array, to_bytes: bool, ring: Array, to: int
) -> None:
    """Resize the row at `start` by the taps from `place_taps`."""
    shift, room = WEIGHT_BITS - (0 if to_bytes else FRACTION_BITS), len(offsets)
    count = len(pairs) // (2 * room)
    for x in range(0, room, 4):
        prefetch(pixels, start + ahead + item(offsets, x))
        sums = start_sums(shift)
        for pair in range(count):
            sums = add_two_taps(sums, pixels, start + 6 * pair, offsets, x, pairs, 2 * (pair * room + x))
        total = end_sums(sums, shift)
        store(ring, to + 3 * x, clip_to_bytes(total) if to_bytes else total)


@inlined
def across_by_values(
    pixels: Array, starts: Any, ahead: int, taps: Any, to_bytes: bool, ring: Array, to: int, pitch: int
) -> None:
    """Resize the `ROWS_AT_ONCE` rows at `starts` into consecutive ones, by the taps from `by_four_values`.

    The processor does not foresee the next rows, so those `ahead` bytes further on are asked for.
    """
    bases, places, weights, pairs = taps
    shift = WEIGHT_BITS - (0 if to_bytes else FRACTION_BITS)
    for run in range(0, len(bases), 4):
        at = item(bases, run), item(bases, run + 1), item(bases, run + 2), item(bases, run + 3)
        lanes = load(places, 8 * run, 16), load(places, 8 * run + 16, 16)
        for start in starts:
            prefetch(pixels, start + ahead + at[0])
        a = b = c = d = start_sums(shift)
        for pair in range(pairs):
            first = 8 * (pair * len(bases) + run)
            factors = load(weights, first, 16), load(weights, first + 16, 16)
            a = _add_picked(a, pixels, starts[0] + 6 * pair, at, lanes, factors)
            b = _add_picked(b, pixels, starts[1] + 6 * pair, at, lanes, factors)
            c = _add_picked(c, pixels, starts[2] + 6 * pair, at, lanes, factors)
            d = _add_picked(d, pixels, starts[3] + 6 * pair, at, lanes, factors)
        store(ring, to + 4 * run, _packed(a, shift, to_bytes))
        store(ring, to + 4 * run + pitch, _packed(b, shift, to_bytes))
        store(ring, to + 4 * run + 2 * pitch, _packed(c, shift, to_bytes))
        store(ring, to + 4 * run + 3 * pitch, _packed(d, shift, to_bytes))


@inlined
def _add_picked(sums: Any, pixels: Array, start: int, at: Any, lanes: Any, factors: Any) -> Any:
    return (
        add_pair_products(sums[0], pick_bytes(pixels, start + at[0], start + at[1], lanes[0]), factors[0]),
        add_pair_products(sums[1], pick_bytes(pixels, start + at[2], start + at[3], lanes[1]), factors[1]),
    )


@inlined
def _packed(sums: Any, shift: int, to_bytes: bool) -> Any:
    values = pack(shift_down(sums[0], shift), shift_down(sums[1], shift))
    return clip_to_bytes(values) if to_bytes else values


@inlined
def down(
    ring: Array, rows: Array, pairs: Array, count: int, y: int, from_bytes: bool, length: int, line: Array
) -> None:
    """Weigh the rows of `ring` that start at the `rows` of `y`, by its `count` pairs of weights."""
    shift, room = WEIGHT_BITS + (0 if from_bytes else FRACTION_BITS), len(pairs) // count
    for i in range(0, length, SPARE_VALUES):
        a = b = c = start_sums(shift)
        for pair in range(count):
            upper, lower = item(rows, 2 * (y * count + pair)) + i, item(rows, 2 * (y * count + pair) + 1) + i
            weights = load(pairs, pair * room + 2 * y, 2)
            factors = _repeat_pair(weights, weights)
            a = _add_rows(a, ring, upper, lower, factors)
            b = _add_rows(b, ring, upper + 16, lower + 16, factors)
            c = _add_rows(c, ring, upper + 32, lower + 32, factors)
        store(line, i, _packed(a, shift, True))
        store(line, i + 16, _packed(b, shift, True))
        store(line, i + 32, _packed(c, shift, True))


@inlined
def _add_rows(sums: Any, ring: Array, first: int, second: int, factors: Any) -> Any:
    upper, lower = load(ring, first, 16), load(ring, second, 16)
    return (
        add_pair_products(sums[0], _interleave_first(upper, lower), factors),
        add_pair_products(sums[1], _interleave_second(upper, lower), factors),
    )


@inlined
def blend(ring: Array, rows: Array, pairs: Array, y: int, length: int, line: Array) -> None:
    """`down` for two rows that cannot overshoot, which needs only 16 bits."""
    upper, lower = item(rows, 2 * y), item(rows, 2 * y + 1)
    first, second = 2 * item(pairs, 2 * y), 2 * item(pairs, 2 * y + 1)
    for i in range(0, length, 16):
        total = add_high_products(load(ring, upper + i, 16), first, load(ring, lower + i, 16), second)
        store(line, i, round_off(total, 5))  # Ties go to even, or a ramp would brighten.
