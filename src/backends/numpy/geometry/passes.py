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
    for x in range(0, room, 4):
        prefetch(pixels, start + ahead + item(offsets, x))
        sums = add_two_taps(start_sums(shift), pixels, start, offsets, x, pairs, 2 * x)
        for pair in range(1, len(pairs)):
            sums = add_two_taps(sums, pixels, start + 6 * pair, offsets, x, pairs, 2 * (pair * room + x))
        total = end_sums(sums, shift)
        store(ring, to * ring.shape[1] + 3 * x, clip_to_bytes(total) if to_bytes else total)


@inner
def across_by_values(
    pixels: Array, starts: Any, ahead: int, taps: Any, to_bytes: bool, ring: Array, to: int
) -> None:
    """Resize the `ROWS_AT_ONCE` rows at `starts` into consecutive ones, by the taps from `by_four_values`.

    The processor does not foresee the next rows, so those `ahead` bytes further on are asked for.
    """
    # Constants let the compiler drop most of the work of a bilinear resize.
    if len(taps[2]) == 1 and not to_bytes:
        _across(pixels, starts, ahead, taps, 1, False, ring, to)
    else:
        _across(pixels, starts, ahead, taps, len(taps[2]), to_bytes, ring, to)


@inlined
def _across(
    pixels: Array, starts: Any, ahead: int, taps: Any, pairs: int, to_bytes: bool, ring: Array, to: int
) -> None:
    bases, places, weights = taps
    shift = WEIGHT_BITS - (0 if to_bytes else FRACTION_BITS)
    half = repeated(1 << shift - 1, 8)
    for run in range(0, len(bases), 4):
        a, b, c, d = item(bases, run), item(bases, run + 1), item(bases, run + 2), item(bases, run + 3)
        first_places, second_places = load(places, 8 * run, 16), load(places, 8 * run + 16, 16)
        first_weights, second_weights = load(weights, 8 * run, 16), load(weights, 8 * run + 16, 16)
        for row in range(ROWS_AT_ONCE):
            start = starts[row]
            prefetch(pixels, start + a + ahead)
            first = add_pair_products(
                half, pick_bytes(pixels, start + a, start + b, first_places), first_weights
            )
            second = add_pair_products(
                half, pick_bytes(pixels, start + c, start + d, second_places), second_weights
            )
            for pair in range(1, pairs):
                on, at = start + 6 * pair, 8 * (pair * len(bases) + run)
                values = pick_bytes(pixels, on + a, on + b, first_places)
                first = add_pair_products(first, values, load(weights, at, 16))
                values = pick_bytes(pixels, on + c, on + d, second_places)
                second = add_pair_products(second, values, load(weights, at + 16, 16))
            both = pack(shift_down(first, shift), shift_down(second, shift))
            store(ring, (to + row) * ring.shape[1] + 4 * run, clip_to_bytes(both) if to_bytes else both)


@inlined
def down(ring: Array, rows: Array, pairs: Array, y: int, from_bytes: bool, length: int, line: Array) -> None:
    """Weigh the `rows` of `ring`, whose numbers go round it, by `pairs[:, y]`."""
    shift, last, pitch = WEIGHT_BITS + (0 if from_bytes else FRACTION_BITS), len(ring) - 1, ring.shape[1]
    first_tap = y * rows.shape[1]
    for i in range(0, length, 16):
        first = second = repeated(1 << shift - 1, 8)
        for pair in range(len(pairs)):
            upper = load(ring, (item(rows, first_tap + 2 * pair) & last) * pitch + i, 16)
            lower = load(ring, (item(rows, first_tap + 2 * pair + 1) & last) * pitch + i, 16)
            weights = load(pairs, 2 * (pair * pairs.shape[1] + y), 2)
            first = add_pair_products(first, _interleave_first(upper, lower), _repeat_pair(weights, weights))
            second = add_pair_products(
                second, _interleave_second(upper, lower), _repeat_pair(weights, weights)
            )
        store(line, i, clip_to_bytes(pack(shift_down(first, shift), shift_down(second, shift))))


@inlined
def blend(ring: Array, rows: Array, pairs: Array, y: int, length: int, line: Array) -> None:
    """`down` for two rows that cannot overshoot, which needs only 16 bits."""
    last, pitch = len(ring) - 1, ring.shape[1]
    upper, lower = (rows[y, 0] & last) * pitch, (rows[y, 1] & last) * pitch
    first, second = 2 * pairs[0, y, 0], 2 * pairs[0, y, 1]
    for i in range(0, length, 16):
        total = add_high_products(load(ring, upper + i, 16), first, load(ring, lower + i, 16), second)
        store(line, i, round_off(total, 5))  # Ties go to even, or a ramp would brighten.
