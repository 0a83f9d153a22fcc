"""Which pixels a row of a warp reads, as offsets in bytes, and their weights in fixed point."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.warp import FARTHEST, TIE_BREAK
from ..loops import inlined, inner
from ..simd import all_equal, item, load
from .taps import WEIGHT_BITS

# In place of a pixel's offset: none of its taps lies in the image, or not all do.
OUTSIDE, ON_EDGE = np.int32(-2), np.int32(-1)
CONSTANT, EDGE, REFLECT, SYMMETRIC = range(4)
_FAR = np.float32(FARTHEST)
_ONE = np.float32(1 << WEIGHT_BITS)
_NEAREST = np.float32(0.5 + TIE_BREAK)


@inner
def find_nearest(matrix: Array, y: int, height: int, width: int, size: int, offsets: Array) -> None:
    """For an image of that `height` and `width`, with pixels of `size` bytes."""
    terms, pitch, step = _terms_of_row(matrix, y), np.int32(width * size), np.int32(size)
    for x in range(len(offsets)):
        across, down = _position(terms, x)
        across, down = across + _NEAREST, down + _NEAREST
        inside = _within(across, 0, width) & _within(down, 0, height)
        offsets[x] = np.int32(np.int32(down) * pitch + np.int32(across) * step) if inside else OUTSIDE


@inner
def find_first_taps(
    matrix: Array, y: int, height: int, width: int, taps: int, xs: Array, ys: Array, offsets: Array
) -> None:
    """Also give the positions. The last column counts as the edge, since a load reaches past the taps."""
    terms, pitch, reach = _terms_of_row(matrix, y), np.int32(3 * width), taps // 2
    to_first = np.int32((1 - reach) * (pitch + 3))
    for x in range(len(xs)):
        xs[x], ys[x] = across, down = _position(terms, x)
        inside = _within(across, reach - 1, width - reach - 1) & _within(down, reach - 1, height - reach)
        near = _within(across, -reach, width + reach - 1) & _within(down, -reach, height + reach - 1)
        offset = np.int32(np.int32(down) * pitch + np.int32(across) * 3 + to_first)
        offsets[x] = offset if inside else ON_EDGE if near else OUTSIDE


@inner
def find_folded_taps(
    matrix: Array,
    y: int,
    height: int,
    width: int,
    size: int,
    taps: int,
    border: int,
    xs: Array,
    ys: Array,
    offsets: Array,
) -> None:
    """Either of the above for a `border` that shows the image again, so that no pixel is outside."""
    terms, pitch, step, reach = _terms_of_row(matrix, y), np.int32(width * size), np.int32(size), taps // 2
    for x in range(len(xs)):
        xs[x], ys[x] = _position(terms, x)
    _fold(xs, width, reach, border)
    _fold(ys, height, reach, border)
    if not taps:
        for x in range(len(xs)):
            offsets[x] = np.int32(np.int32(ys[x]) * pitch + np.int32(xs[x]) * step)
        return
    to_first = np.int32((1 - reach) * (pitch + step))
    for x in range(len(xs)):
        inside = _within(xs[x], reach - 1, width - reach) & _within(ys[x], reach - 1, height - reach)
        # A load reaches past the taps, which matters only at the end of the image.
        inside &= (xs[x] < np.float32(width - reach - 1)) | (ys[x] < np.float32(height - reach - 1))
        offset = np.int32(np.int32(ys[x]) * pitch + np.int32(xs[x]) * step + to_first)
        offsets[x] = offset if inside else ON_EDGE


@inner
def _fold(positions: Array, length: int, reach: int, border: int) -> None:
    """Bring positions to within `reach` of the image. With no reach, they are rounded."""
    low, high = (np.float32(-reach), np.float32(length - 1 + reach)) if border == EDGE else (-_FAR, _FAR)
    if border == EDGE and reach == 1:  # Two taps read just the same there, and both lie inside.
        low, high = np.float32(0), np.nextafter(np.float32(length - 1), np.float32(0))
    for x in range(len(positions)):
        position = positions[x] if reach else np.floor(positions[x] + _NEAREST)
        position = position if position > low else low  # NaN too.
        positions[x] = position if position < high else high
    if border != EDGE:
        beyond = np.float32(0.5 if border == SYMMETRIC else 0)
        period = np.float32(2 * (length - 1) + 4 * beyond)
        for x in range(len(positions)):
            laps = np.rint(np.divide(positions[x] + beyond, period))
            positions[x] = abs(positions[x] - period * laps + beyond) - beyond


@inlined
def source_of(index: int, length: int, border: int) -> int:
    """The pixel that a tap near the image reads, or -1 for the fill."""
    if 0 <= index < length:
        return index
    if border == CONSTANT:
        return -1
    if border == EDGE:
        return 0 if index < 0 else length - 1
    repeated = int(border == SYMMETRIC)
    return -index - repeated if index < 0 else 2 * length - 2 + repeated - index


@inlined
def _terms_of_row(matrix: Array, row: int) -> Any:
    """The slope and the start of each homogeneous coordinate."""
    y = np.float32(row)
    return (
        (matrix[0, 0], matrix[0, 1] * y + matrix[0, 2]),
        (matrix[1, 0], matrix[1, 1] * y + matrix[1, 2]),
        (matrix[2, 0], matrix[2, 1] * y + matrix[2, 2]),
    )


@inlined
def _position(terms: Any, column: int) -> tuple[Any, Any]:
    (a, c), (d, f), (g, i) = terms
    x = np.float32(np.int32(column))
    if g == 0 and i == 1:
        return a * x + c, d * x + f
    return np.divide(a * x + c, g * x + i), np.divide(d * x + f, g * x + i)


@inlined
def _within(position: Any, start: int, stop: int) -> Any:
    """NaN is not."""
    return (position >= np.float32(start)) & (position < np.float32(stop))


@inlined
def trimmed(offsets: Array, start: int, stop: int, mark: Any) -> tuple[int, int]:
    """The range without the `mark`s at its ends."""
    while start + 8 <= stop and all_equal(load(offsets, start, 8), mark):
        start += 8
    while start + 8 <= stop and all_equal(load(offsets, stop - 8, 8), mark):
        stop -= 8
    while start < stop and item(offsets, start) == mark:
        start += 1
    while start < stop and item(offsets, stop - 1) == mark:
        stop -= 1
    return start, stop


@inlined
def extremes(offsets: Array) -> tuple[Any, Any]:
    """The least and the greatest of them and 0."""
    least = most = np.int32(0)
    for x in range(len(offsets)):
        least, most = min(least, offsets[x]), max(most, offsets[x])
    return least, most


@inner
def weigh_linearly(xs: Array, ys: Array, weights: Array) -> None:
    one = np.float32(1)
    for x in range(len(xs)):
        right, below = xs[x] - np.floor(xs[x]), ys[x] - np.floor(ys[x])
        weights[0, x] = _pair(one - below, one - right, right)
        weights[1, x] = _pair(below, one - right, right)


@inner
def weigh_cubically(xs: Array, ys: Array, across: Array, down: Array, weights: Array) -> None:
    """`across` and `down` are room to work in."""
    _weigh(xs, across)
    _weigh(ys, down)
    for k in range(8):
        _multiply(down[k >> 1], across[2 * (k & 1)], across[2 * (k & 1) + 1], weights[k])


@inner
def _weigh(positions: Array, weights: Array) -> None:
    """The weights of Keys' cubic with a = -0.75."""
    one, a, b = np.float32(1), np.float32(-0.75), np.float32(1.25)
    for x in range(len(positions)):
        t = positions[x] - np.floor(positions[x])
        s = one - t
        weights[0, x], weights[3, x] = a * t * s * s, a * s * t * t
        weights[1, x], weights[2, x] = (b * t - b - one) * t * t + one, (b * s - b - one) * s * s + one


@inner
def _multiply(down: Array, left: Array, right: Array, pairs: Array) -> None:
    for x in range(len(down)):
        pairs[x] = _pair(down[x], left[x], right[x])


@inlined
def _pair(down: float, left: float, right: float) -> Any:
    """Two int16 weights in one int32."""
    scaled = down * _ONE
    return np.int32(np.int32(np.rint(scaled * left)) & 0xFFFF | np.int32(np.rint(scaled * right)) << 16)
