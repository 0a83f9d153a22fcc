"""Move an image's pixels by an affine or perspective map, or by a field of shifts."""

import operator
from functools import reduce

from ..._core.arrays import Array, beside, device_of, namespace
from ..._core.blocks import in_blocks
from ..._core.dispatch import primitive
from ..._core.dtypes import FLOATS, cast, name_of, native_dtype, saturate, working_float
from ..._core.enums import Border, Inter
from ..._core.geometry import Displacement, Padding, Warp
from .pad import pad
from .resample import gather
from .taps import keys_cubic

# Added before rounding to the nearest pixel, so that a position half-way between two goes the same way
# in every precision.
TIE_BREAK = 2**-10
_MARGIN = 3.0  # This far outside, every tap is fill.
FARTHEST = 2.0**20  # A border is mirrored up to here, where float32 still tells pixels apart.


@primitive
def warp(images: Array, geometry: Warp) -> Array:
    """Apply `geometry` to `images` of shape (..., H, W, C); return a new contiguous array.

    The fill values fit the images' dtype, and stand in for every tap outside unless the border says
    otherwise. Arrays in the homography hold one value for each entry of the first axis.
    """
    x, y = _source_positions(images, geometry, _work(images, geometry))
    return _read_at(images, x, y, geometry)


@primitive
def remap(images: Array, geometry: Displacement) -> Array:
    """As `warp`, for a dense one. The fields may be on the host."""
    xp, dtype = namespace(images), native_dtype(images, _work(images, geometry))
    rows, columns = (xp.arange(length, dtype=dtype, device=device_of(images)) for length in geometry.size)
    x, y = (
        columns + beside(geometry.across, images, dtype),
        rows[:, None] + beside(geometry.down, images, dtype),
    )
    flat = (*x.shape[:-2], geometry.size[0] * geometry.size[1])
    x, y = (xp.reshape(xp.where(xp.isnan(p), -_MARGIN, p), flat) for p in (x, y))
    return _read_at(images, x, y, geometry)


def _work(images: Array, geometry: Warp | Displacement) -> str:
    return "float32" if geometry.interpolation is Inter.NEAREST else working_float(name_of(images.dtype))


def _read_at(images: Array, x: Array, y: Array, geometry: Warp | Displacement) -> Array:
    """Interpolate at positions of shape (pixels,) or (samples, pixels)."""
    xp, dtype, work = namespace(images), name_of(images.dtype), _work(images, geometry)
    *leading, height, width, channels = images.shape
    frame = 1 if geometry.border is Border.CONSTANT else 2
    framed = pad(images, Padding((height, width), frame, frame, frame, frame, geometry.border, geometry.fill))
    flat = xp.reshape(framed, (*leading, (height + 2 * frame) * (width + 2 * frame), channels))
    index_dtype = "int32" if flat.shape[-2] < 2**31 else "int64"

    def pixels_at(row: Array, column: Array) -> Array:
        rows, columns = (
            cast(_clamp(row + frame, 0.0, height + 2 * frame - 1), index_dtype),
            cast(_clamp(column + frame, 0.0, width + 2 * frame - 1), index_dtype),
        )
        return gather(flat, rows * (width + 2 * frame) + columns, -2)

    def weighted(row: Array, column: Array, weight: Array) -> Array:
        pixels = cast(pixels_at(row, column), work)
        weight = xp.reshape(weight, (*x.shape[:-1], *[1] * (flat.ndim - 1 - x.ndim), weight.shape[-1], 1))
        if name_of(images.dtype) in FLOATS:  # A NaN must not spread through a tap with no weight.
            pixels = xp.where((weight == 0) & ~xp.isfinite(pixels), 0.0, pixels)
        return pixels * weight

    def read(part: slice) -> Array:
        columns, rows = (
            _clamp(folded(positions[..., part], length, geometry), -_MARGIN, length + _MARGIN)
            for positions, length in ((x, width), (y, height))
        )
        if geometry.interpolation is Inter.NEAREST:
            return pixels_at(xp.floor(rows + (0.5 + TIE_BREAK)), xp.floor(columns + (0.5 + TIE_BREAK)))
        down, across = _taps(rows, geometry.interpolation), _taps(columns, geometry.interpolation)
        terms = (weighted(row, column, p * q) for row, p in down for column, q in across)
        return saturate(reduce(operator.add, terms), dtype)

    moved = in_blocks(read, images, (*leading, x.shape[-1], channels), -2)
    return xp.reshape(moved, (*leading, *geometry.size, channels))


def folded(position: Array, length: int, geometry: Warp | Displacement) -> Array:
    """Under a mirroring border, the place in the image that reads as `position` does."""
    if geometry.border in (Border.CONSTANT, Border.EDGE):
        return position
    xp, position = namespace(position), _clamp(position, -FARTHEST, FARTHEST)
    if geometry.interpolation is Inter.NEAREST:  # Mirrored first, a tie would go the other way.
        position = xp.floor(position + (0.5 + TIE_BREAK))
    beyond = 0.5 if geometry.border is Border.SYMMETRIC else 0.0
    span = max(length - 1 + 2 * beyond, 1.0)
    return xp.abs(position - 2 * span * xp.round((position + beyond) / (2 * span)) + beyond) - beyond


def _source_positions(images: Array, geometry: Warp, work: str) -> tuple[Array, Array]:
    """Where each output pixel lies in the input, with shape (pixels,) or (samples, pixels)."""
    xp, dtype = namespace(images), native_dtype(images, work)
    matrix = beside(geometry.backward.to_array(), images, dtype)[..., None, None]
    rows, columns = (xp.arange(length, dtype=dtype, device=device_of(images)) for length in geometry.size)

    def coordinate(k: int) -> Array:
        grid = matrix[..., k, 0, :, :] * columns + (
            matrix[..., k, 1, :, :] * rows[:, None] + matrix[..., k, 2, :, :]
        )
        return xp.reshape(grid, (*grid.shape[:-2], geometry.size[0] * geometry.size[1]))

    x, y = coordinate(0), coordinate(1)
    if not geometry.backward.is_affine:
        depth = coordinate(2)
        x, y = xp.where(depth == 0, -_MARGIN, x), xp.where(depth == 0, -_MARGIN, y)
        depth = xp.where(depth == 0, 1.0, depth)
        x, y = x / depth, y / depth
    return x, y


def _taps(position: Array, interpolation: Inter) -> list[tuple[Array, Array]]:
    xp = namespace(position)
    before = xp.floor(position)
    fraction = position - before
    if interpolation is Inter.BILINEAR:
        return [(before, 1 - fraction), (before + 1, fraction)]
    return [(before + k, keys_cubic(xp, xp.abs(fraction - k), -0.75)) for k in range(-1, 3)]


def _clamp(values: Array, low: float, high: float) -> Array:
    xp = namespace(values)
    return xp.minimum(xp.maximum(values, low), float(high))
