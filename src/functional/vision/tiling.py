"""Cut a large image into overlapping tiles, and put what a model makes of them together again."""

import operator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product
from typing import Any

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array, as_array, beside, namespace
from ..._core.checks import Size
from ..._core.dtypes import FLOATS, REALS, cast, item_size, name_of, saturate, working_float
from ..._core.geometry import Window, image_size
from ..._core.keys import KeyLike
from ..stages import Sample, Stage, stage_of, transform
from ..stages.base import one_by_one
from ..stages.layouts import turned
from ..stages.moving import moved_by
from ..stages.plan import Plan
from .fills import FillValue
from .fitting import pad_if_smaller

__all__ = ["stitch_tiles", "tiles"]


@transform
def tiles(
    image: Array,
    size: Size,
    overlap: Size = 0,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    key: KeyLike = None,
) -> Array:
    """Cut an image into tiles that cover it, and stack them row by row along a new first axis.

    The last tile of a row or a column ends at the image's edge, so it may overlap more. Each named target
    that moves is stacked likewise, ready for `batch`.

    Args:
        size: A tile's (height, width), or one int for a square.
        overlap: The least that neighbours share, in pixels: (down, across), or one int for both.
        fill_value: An image that is smaller than a tile is padded with this, at the bottom and right.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.tiles(np.array([[1, 2, 3, 4]]), (1, 3), (0, 1)).tolist()
    [[[1, 2, 3]], [[2, 3, 4]]]
    """
    tile = checks.size("size", size)
    padding = stage_of(
        pad_if_smaller, "Tiles", size=tile, position="top_left", fill_value=fill_value, mask_fill=mask_fill
    )
    return _Tiling(tile, _check_overlap(overlap, tile), padding)(image, key=key)


@dataclass(eq=False)
class _Tiling(Stage):
    _tile: tuple[int, int]
    _overlap: tuple[int, ...]
    _padding: Stage
    _channels_first: bool = False

    def with_channels_first(self) -> Stage:
        return _Tiling(self._tile, self._overlap, self._padding.with_channels_first(), True)

    def run(self, sample: Sample, key: None) -> Sample:
        if sample.is_ragged:
            return one_by_one(self, sample, key)
        if not sample.names:
            results = (self.run(Sample((x,), sample.batch_axes, ("image",)), key) for x in sample.values)
            return sample.with_values(result.values[0] for result in results)
        sample, axis = sample.checked(), sample.batch_axes
        planes = sample.names_of("image", "mask")
        last = turned(sample, planes, first=False) if self._channels_first else sample
        size = image_size(Plan(last.targets[sample.image_names()[0]], axis).shape)
        if size[0] < self._tile[0] or size[1] < self._tile[1]:
            return self.run(self._padding.run(sample, key), key)
        targets = last.targets
        starts = list(map(_starts, size, self._tile, self._overlap))
        for name in planes:
            pixels = as_array(targets[name])
            if image_size(pixels.shape[axis:]) != size:
                raise ValueError(
                    f"{name} must have the size {size} to match the image, got {tuple(pixels.shape)}"
                )
            targets[name] = self._cut(as_array(sample.targets[name]), starts, axis)
        parts = (
            [
                moved_by(sample, size, Window.crop(top, left, self._tile), skip=planes)
                for top, left in product(*starts)
            ]
            if len(targets) > len(planes)
            else []
        )
        for name in {*sample.moving_names(), *sample.flag_names()} - {*planes}:
            targets[name] = namespace(parts[0][name]).stack([part[name] for part in parts], axis=axis)
        return sample.with_targets(targets)

    def _cut(self, pixels: Array, starts: list[list[int]], axis: int) -> Array:
        channels = [slice(None)] * (pixels.ndim - axis > 2 and not self._channels_first)
        rows, columns = ([slice(i, i + n) for i in own] for own, n in zip(starts, self._tile, strict=True))
        shape = (len(rows), len(columns), *pixels[(..., rows[0], columns[0], *channels)].shape)
        limits.check_output(shape, item_size(name_of(pixels.dtype)))
        return namespace(pixels).stack(
            [pixels[(..., *box, *channels)] for box in product(rows, columns)], axis=axis
        )


def stitch_tiles(tiles: Array, size: Size, overlap: Size = 0, *, blend: str = "linear") -> Array:
    """Put together what `tiles` cut, or a model's scores for it, in the same dtype.

    Args:
        tiles: (T, h, w) or (T, h, w, C), or a list of T.
        size: The (height, width) of the whole.
        overlap: As it was given to `tiles`.
        blend: Where tiles overlap, "linear" weighs each by the distance from its edges, to hide the seams.
            "mean" weighs them alike. "nearest" takes the one with the nearest middle, and so suits labels.

    >>> F.stitch_tiles(np.float32([[[0, 0, 0]], [[6, 6, 6]]]), (1, 4), (0, 1))
    array([[0., 2., 4., 6.]], dtype=float32)
    """
    listed = isinstance(tiles, list | tuple) and len(tiles) and namespace(tiles[0])
    stack = listed.stack(list(tiles)) if listed else as_array(tiles)
    whole, dtype = checks.size("size", size), name_of(stack.dtype)
    if stack.ndim not in (3, 4) or dtype not in REALS:
        raise ValueError(
            f"tiles must be numbers of shape (T, h, w) or (T, h, w, C), got {dtype} of {tuple(stack.shape)}"
        )
    if checks.option("blend", blend, ("linear", "mean", "nearest")) != "nearest" and dtype == "bool":
        raise TypeError("bool tiles cannot be blended; pass blend='nearest'")
    tile = stack.shape[1], stack.shape[2]
    rows, columns = map(_starts, whole, tile, _check_overlap(overlap, tile))
    if stack.shape[0] != len(rows) * len(columns):
        raise ValueError(
            f"an image of size {whole} has {len(rows)} by {len(columns)} tiles of size {tile} at "
            f"overlap={overlap}, got {stack.shape[0]}"
        )
    parts = namespace(stack).unstack(stack)
    strips = [
        _join(parts[i : i + len(columns)], columns, whole[1], 1, blend)
        for i in range(0, len(parts), len(columns))
    ]
    joined = _join(strips, rows, whole[0], 0, blend)
    return cast(joined, dtype) if blend == "nearest" or dtype in FLOATS else saturate(joined, dtype)


def _join(parts: Any, starts: list[int], length: int, axis: int, blend: str) -> Array:
    """Join along one axis, run by run. Within a run the same parts overlap."""
    xp, extent = namespace(parts[0]), parts[0].shape[axis]
    work, runs = working_float(name_of(parts[0].dtype)), []

    def cut(i: int, start: int, stop: int) -> Array:
        return parts[i][(*[slice(None)] * axis, slice(start - starts[i], stop - starts[i]), ...)]

    if blend == "nearest":
        seams = [0, *((a + b + extent) // 2 for a, b in pairwise(starts)), length]
        return xp.concat([cut(i, *run) for i, run in enumerate(pairwise(seams))], axis=axis)
    ramp = (
        np.minimum(np.arange(extent), np.arange(extent)[::-1]) + 1.0 if blend == "linear" else np.ones(extent)
    )
    for start, stop in pairwise(sorted({*starts, *(min(first + extent, length) for first in starts)})):
        over = [i for i, first in enumerate(starts) if first <= start < first + extent]
        pieces = [cast(cut(i, start, stop), work) for i in over]
        if len(over) > 1:
            weights = np.stack([ramp[start - starts[i] : stop - starts[i]] for i in over])
            weights = (weights / weights.sum(axis=0)).reshape(
                *weights.shape, *[1] * (pieces[0].ndim - axis - 1)
            )
            if axis:  # Broadcast over a few channels, the inner loop would be too short.
                weights = np.broadcast_to(weights, (len(over), *pieces[0].shape[axis:])).copy()
            pieces = [x * beside(w, x, x.dtype) for x, w in zip(pieces, weights, strict=True)]
        runs.append(reduce(operator.add, pieces))
    return xp.concat(runs, axis=axis)


def _starts(length: int, tile: int, overlap: int) -> list[int]:
    last = max(length - tile, 0)
    return [*range(0, last, tile - overlap), last]


def _check_overlap(overlap: Size, tile: tuple[int, int]) -> tuple[int, ...]:
    shared = checks.one_or_more("overlap", overlap, checks.integer, (2,))
    if shared[0] >= tile[0] or shared[-1] >= tile[1]:
        raise ValueError(f"overlap must be less than a tile's size, {tile}, got {overlap}")
    return shared[0], shared[-1]
