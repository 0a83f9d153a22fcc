"""Contrast-limited adaptive histogram equalization (Zuiderveld, 1994), by OpenCV's rules."""

import math
from functools import cache

import numpy as np

from ..._core.arrays import Array, beside, fresh_copy, namespace, take
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, saturate
from .color import by_sample, channels_of
from .image_filters import mirrored
from .lookup import LEVELS
from .pixel_statistics import histogram

_TOP = LEVELS - 1
# From linear sRGB to CIE XYZ, as shares of the white of D65.
_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
) / [[0.950456], [1], [1.088754]]
_LINEAR_TOP = 8 * _TOP
_MATRIX_BITS, _ROOT_BITS = 12, 15
_KNEE = 6 / 29  # Below this, the cube root in Lab's formula gives way to a line.


@primitive
def equalize_tiles(images: Array, limits: Array, tiles: tuple[int, int]) -> Array:
    """Equalize uint8 `images` of shape (..., H, W, 1), or the lightness of RGB ones, in a grid of tiles.

    `limits` holds the most that a level may count in a tile, as an integer: once, or for each entry of the
    first axis. It may be on the host.
    """
    if images.shape[-1] == 1:
        return fresh_copy(_equalized(images, limits, tiles))
    lightness, a, b = _to_lab(images)
    return fresh_copy(_from_lab(_equalized(lightness, limits, tiles), a, b))


def tile_size(size: tuple[int, ...], tiles: tuple[int, int]) -> tuple[int, int]:
    """Unless the grid divides both sides, the tiles grow on both, and hang over the bottom and right."""
    extra = bool(size[0] % tiles[0] or size[1] % tiles[1])
    return size[0] // tiles[0] + extra, size[1] // tiles[1] + extra


def _equalized(grey: Array, limits: Array, tiles: tuple[int, int]) -> Array:
    xp, leading, size = namespace(grey), grey.shape[:-3], grey.shape[-3:-1]
    tile, padded = tile_size(size, tiles), grey
    for axis, length, count, side in zip((-3, -2), size, tiles, tile, strict=True):
        margin = count * side - length
        padded = take(padded, mirrored(length, margin)[margin:], axis)
    cut = xp.moveaxis(xp.reshape(padded, (*leading, tiles[0], tile[0], tiles[1], tile[1], 1)), -4, -3)
    tables = xp.reshape(_tables(histogram(cut), limits, math.prod(tile)), (-1,))
    frames = np.arange(math.prod(leading), dtype=np.int32).reshape(*leading, 1, 1, 1)
    places = cast(grey, "int32") + beside(frames * np.int32(math.prod(tiles) * LEVELS), grey)
    rows, columns = map(_nearest_tiles, size, tile, tiles)

    def mapped(row: Array, column: Array) -> Array:
        starts = beside(row[:, None, None] * tiles[1] * LEVELS, grey) + beside(column[:, None] * LEVELS, grey)
        return xp.reshape(xp.take(tables, xp.reshape(places + starts, (-1,))), grey.shape)

    def along(row: Array) -> Array:
        return sum(mapped(row, column) * beside(weight[:, None], grey) for column, weight in columns)

    total = sum(along(row) * beside(weight[:, None, None], grey) for row, weight in rows)
    return saturate(total, "uint8")


def _tables(counts: Array, limits: Array, area: int) -> Array:
    """What is over the limit is shared among all levels, and the remainder among evenly spaced ones."""
    xp, levels = namespace(counts), beside(np.arange(LEVELS, dtype=np.int32), counts)
    kept = xp.minimum(counts, by_sample(limits, counts, counts.dtype))
    excess = area - xp.sum(kept, axis=-1, keepdims=True, dtype=xp.int32)
    rest = excess % LEVELS
    extra = xp.minimum(levels // (LEVELS // xp.maximum(rest, 1)) + 1, rest)
    up_to = xp.cumulative_sum(kept + excess // LEVELS, axis=-1, dtype=xp.int32) + extra
    return xp.round(cast(up_to, "float32") * float(np.float32(_TOP) / np.float32(area)))


def _nearest_tiles(length: int, side: int, count: int) -> list[tuple[Array, Array]]:
    """For each pixel of an axis, the tile before it and the one after, with their weights."""
    position = np.arange(length, dtype=np.float32) * (1 / np.float32(side)) - 0.5
    before = np.floor(position)
    pairs = (before, 1 - (position - before)), (before + 1, position - before)
    return [(np.clip(tile, 0, count - 1).astype(np.int32), weight) for tile, weight in pairs]


@cache
def _lab_tables() -> tuple[Array, Array]:
    """From a byte to linear light, and from that to its cube root. In integers, all backends agree."""
    coded, linear = np.arange(LEVELS) / _TOP, np.arange(_LINEAR_TOP + 1) / _LINEAR_TOP
    light = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    roots = np.where(linear < _KNEE**3, linear / (3 * _KNEE**2) + 4 / 29, np.cbrt(linear))
    roots[[49, 628]] += -1e-7, 1e-7  # OpenCV's cube root falls on the other side of these two ties.
    return np.rint(light * _LINEAR_TOP).astype(np.int32), np.rint(roots * 2**_ROOT_BITS).astype(np.int32)


def _to_lab(images: Array) -> tuple[Array, Array, Array]:
    """Lightness as uint8, with 255 for white, and the whole numbers a and b."""
    xp, (light, roots) = namespace(images), _lab_tables()

    def entries(table: Array, indices: Array) -> Array:
        return xp.reshape(xp.take(beside(table, images), xp.reshape(indices, (-1,))), indices.shape)

    def rounded(x: Array, bits: int) -> Array:
        return (x + (1 << bits - 1)) >> bits

    planes = channels_of(entries(light, cast(images, "int32")))
    x, y, z = (
        entries(roots, rounded(sum(map(xp.multiply, planes, row)), _MATRIX_BITS))
        for row in np.rint(_TO_XYZ * 2**_MATRIX_BITS).astype(int).tolist()
    )
    lightness = rounded(round(1.16 * _TOP) * y - round(0.16 * _TOP * 2**_ROOT_BITS), _ROOT_BITS)
    return cast(lightness, "uint8"), rounded(500 * (x - y), _ROOT_BITS), rounded(200 * (y - z), _ROOT_BITS)


def _from_lab(lightness: Array, a: Array, b: Array) -> Array:
    xp, y = namespace(a), (cast(lightness, "float32") * (100 / _TOP) + 16) / 116
    roots = y + cast(a, "float32") / 500, y, y - cast(b, "float32") / 200
    xyz = [xp.where(x > _KNEE, x * x * x, (x - 4 / 29) * (3 * _KNEE**2)) for x in roots]
    light = xp.concat([sum(map(xp.multiply, xyz, row)) for row in np.linalg.inv(_TO_XYZ).tolist()], axis=-1)
    curved = 1.055 * xp.maximum(light, 0.0) ** (1 / 2.4) - 0.055
    return saturate(xp.where(light <= 0.0031308, 12.92 * light, curved) * _TOP, "uint8")
