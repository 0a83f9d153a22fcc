"""Fill many small boxes of an image, scattered or on a grid."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...._core import checks, draws, limits, varying
from ...._core.arrays import Array, beside, namespace
from ...._core.checks import Size
from ...._core.draws import Drawn
from ...._core.dtypes import cast
from ...._core.geometry import image_size
from ...._core.keys import Key, KeyLike, random_words
from ...._core.notes import listening
from ...._core.varying import Bounded, Varying
from ...stages import Image, Sample, Stage, Step, image_stage, transform
from ...stages.action import Drawing
from ...stages.base import one_by_one
from ...stages.layouts import Turned
from ..color.checking import check_max_value
from ..color.lowering import white_of
from ..fills import FillValue
from .boxes import plane_shape, stacked_boxes
from .painting import Noise, check_paint, color_rows, paint, paint_noise, tone_levels

__all__ = ["coarse_dropout", "grid_dropout"]

HoleFill: TypeAlias = FillValue | Literal["random", "random_color"]
GridFill: TypeAlias = FillValue | Literal["random"]

_MOST_HOLES = 10_000
_LONGEST_SIDE = 2**24
_SIDES = len(draws.quantiles())
_CELLS_BY_DEFAULT = 10
_BYTES_FOR_A_CELL = 96  # Its box, and what that is worked out from.


@transform
def coarse_dropout(
    image: Array,
    holes: Bounded = 1,
    height: Sequence[float] = (0.1, 0.2),
    width: Sequence[float] = (0.1, 0.2),
    fill_value: HoleFill = 0,
    *,
    in_pixels: bool = False,
    mask_fill: float | None = None,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """Fill boxes at random places inside the image. Each draws its own height and width, uniformly.

    `draws` shows their `edges` as top, left, bottom and right.

    Args:
        holes: How many.
        height: The range of a hole's share of the image's height. The result is rounded down.
        width: Likewise.
        fill_value: One number or one for each channel, in the image's own units; "random" for uniform noise
            from black to white; or "random_color" for one draw of it for each hole.
        in_pixels: The ranges hold whole pixels instead, both ends included, up to the image's side.
        mask_fill: If given, the holes of the target `mask` get this, and those of `masks` get 0.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> int(F.coarse_dropout(np.zeros((9, 9), np.uint8), 1, (2, 2), (3, 3), 1, in_pixels=True, key=0).sum())
    6
    """
    holes = varying.integer("holes", holes, 0, _MOST_HOLES)
    most = max(*varying.extremes(holes), 1)
    checks.flag("in_pixels", in_pixels)
    ranges = [_check_sides(name, x, in_pixels) for name, x in {"height": height, "width": width}.items()]

    def span(key: Key, slot: Drawn, length: int, ends: tuple[float, float]) -> tuple[Drawn, Drawn]:
        for_side, for_start = draws.words(key, slot)
        if in_pixels:
            low, high = int(min(ends[0], length)), int(min(ends[1], length))
            side = low + draws.below(for_side, high - low + 1)
        else:
            side = draws.entry(_sides(ends, length), draws.below(for_side, _SIDES))
        return draws.below(for_start, length - side + 1), side

    def draw(image: Image, key: Key, holes: Drawn) -> dict[str, Drawn]:
        size, edges = image_size(image.shape), []
        # For one sample, Python's numbers are far quicker than short arrays.
        numbers: Any = range(max(holes, 1)) if key.is_single else [np.arange(most, dtype=np.int32)]
        keys, holes = (key, holes) if key.is_single else (key.at((..., None)), draws.column(holes))
        for k in numbers:
            top, tall = span(keys, 2 * k, size[0], ranges[0])
            left, wide = span(keys, 2 * k + 1, size[1], ranges[1])
            edges.append((top, left, top + tall * (k < holes), left + wide))
        boxes = stacked_boxes(edges).reshape(*image.batch, len(edges) if key.is_single else most, 4)
        return {"edges": boxes, "_boxes": boxes}

    fill = check_paint("fill_value", fill_value, ("random", "random_color"))
    return _stage(draw, fill, mask_fill, max_value, holes=holes)(image, key=key)


@transform
def grid_dropout(
    image: Array,
    ratio: Varying = 0.5,
    cells: Size | None = None,
    cell_size: Bounded | None = None,
    offset: Sequence[int] | None = None,
    fill_value: GridFill = 0,
    *,
    mask_fill: float | None = None,
    max_value: float | None = None,
    key: KeyLike,
) -> Array:
    """Cut the image into a grid, and fill a box in each cell (after GridMask; Chen et al., 2020).

    Where the grid does not divide a side, randomly chosen cells are one pixel longer.

    Args:
        ratio: A hole's share of each side of its cell. It takes at least one pixel, and leaves at least one.
        cells: (rows, columns), or one int for both.
        cell_size: Or as many cells as there is room for, with sides of at least this many pixels. Without
            either, that is a tenth of each side of the image.
        offset: (down, across), from the corner of a cell to that of its hole. By default each draws its own.
        fill_value: This and the others are as for `coarse_dropout`, but for "random_color".

    >>> F.grid_dropout(np.ones((2, 6), np.uint8), cells=(1, 3), offset=(0, 1), key=0)
    array([[1, 0, 1, 0, 1, 0],
           [1, 1, 1, 1, 1, 1]], dtype=uint8)
    """
    grid = None if cells is None else checks.size("cells", cells)
    cell_size = None if cell_size is None else varying.integer("cell_size", cell_size, 1)
    if grid and cell_size is not None:
        raise ValueError("give cells or cell_size, not both")
    least = None if cell_size is None else min(varying.extremes(cell_size))
    shifts = None if offset is None else checks.sequence("offset", offset, _check_pixels, (2,))

    def counts(size: tuple[int, int], cell_size: Drawn) -> list[Drawn]:
        if grid:
            return list(map(min, grid, size))
        sides = [max(length // _CELLS_BY_DEFAULT, 2) if cell_size is None else cell_size for length in size]
        return [draws.clip(length // side, 1, length) for length, side in zip(size, sides, strict=True)]

    def draw(image: Image, key: Key, ratio: Drawn, cell_size: Drawn) -> dict[str, Drawn]:
        size = image_size(image.shape)
        most = counts(size, least)
        limits.check_working_memory("the cells of this grid", most[0] * most[1] * _BYTES_FOR_A_CELL)
        words, edges = random_words(None, key, most[0] * most[1]), []
        for axis, count in enumerate(counts(size, cell_size)):
            spans = _cells(key.fold_in(1 + axis), size[axis], count, most[axis], ratio)
            start, room, side = (x[..., None, :] if axis else x[..., None] for x in spans)
            own_words = words[axis].reshape(*words[axis].shape[:-1], *most)
            start = start + (shifts[axis] if shifts else draws.below(own_words, room + 1))
            start = namespace(start).minimum(start, size[axis] - side)
            edges.append((start, start + side))
        (top, bottom), (left, right) = edges
        boxes = draws.stack([top, left, bottom, right])
        return {"_boxes": boxes.reshape(*boxes.shape[:-3], most[0] * most[1], 4)}

    fill, ratio = check_paint("fill_value", fill_value, ("random",)), varying.probability("ratio", ratio)
    return _stage(draw, fill, mask_fill, max_value, ratio=ratio, cell_size=cell_size)(image, key=key)


def _check_pixels(name: str, value: Any) -> int:
    return checks.integer(name, value, 0, _LONGEST_SIDE)


def _check_sides(name: str, value: Any, in_pixels: bool) -> tuple[float, float]:
    if in_pixels:
        return checks.interval(name, checks.sequence(name, value, _check_pixels), 0, _LONGEST_SIDE)
    return checks.interval(name, value, 0, 1)


@lru_cache(maxsize=256)
def _sides(shares: tuple[float, float], length: int) -> NDArray[np.int32]:
    """Equally likely sides. From a table, every backend rounds a share to the same one."""
    return ((shares[0] + (shares[1] - shares[0]) * draws.quantiles()) * length).astype(np.int32)


def _cells(key: Key, length: int, count: Drawn, most: int, ratio: Drawn) -> tuple[Array, Array, Array]:
    """For `most` cells along an axis: where each starts, the room that its hole leaves, and the hole's side.

    Those from `count` on are empty.
    """
    order, count, ratio = draws.together(draws.shuffled(key, most), draws.column(count), draws.column(ratio))
    xp = namespace(order)
    exists = beside(np.arange(most), order) < count
    # Among the cells that exist, each one's rank in the drawn order.
    ranks = xp.where(exists, order, most).argsort().argsort()
    lengths = draws.to_int((length // count + (ranks < length % count)) * exists)
    share = ratio if draws.is_number(ratio) else cast(ratio, "float32")
    sides = draws.to_int(cast(lengths, "float32") * share)
    sides = xp.maximum(xp.minimum(xp.maximum(sides, 1), lengths - 1), 0)
    return xp.cumulative_sum(lengths, axis=-1, dtype=xp.int32) - lengths, lengths - sides, sides


def _stage(
    draw: Drawing, fill: tuple[float, ...] | str, mask_fill: Any, max_value: Any, **arguments: Any
) -> Stage:
    """Fill the `_boxes` of a draw."""
    max_value = check_max_value(max_value)

    def filling(fill: tuple[float, ...] | str, name: str) -> Stage:
        def lower(image: Image, key: Key, _boxes: Array) -> Iterable[Step]:
            boxes = _boxes.reshape(-1, *_boxes.shape[-2:])
            if isinstance(fill, str):
                levels = tone_levels(image.dtype, white_of(image, max_value))
                return paint_noise(image, True, boxes, Noise(key, levels, fill == "random_color"), False)
            rows = color_rows(image, fill, True, name)
            return paint(image, plane_shape(image.shape, True), boxes, rows, False)

        return image_stage(lower, draw, one_size=True, **arguments)

    if mask_fill is None:
        return filling(fill, "fill_value")
    label = checks.number("mask_fill", mask_fill)
    return _WithMasks(filling(fill, "fill_value"), filling((label,), "mask_fill"), filling((0,), "mask_fill"))


class _WithMasks(Stage):
    """Gives the masks the same holes as the image, by the same key."""

    random = True

    def __init__(self, for_images: Stage, for_mask: Stage, for_masks: Stage) -> None:
        self._for_images, self._for_mask, self._for_masks = for_images, for_mask, for_masks
        self.borrows = for_images.borrows

    def with_channels_first(self) -> Stage:
        return Turned(self)

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.names and sample.is_ragged:
            return one_by_one(self, sample, key)
        result = self._for_images.run(sample, key)
        if not sample.names:
            return result
        targets, axes = result.targets, sample.batch_axes
        size = image_size(tuple(targets[sample.image_names()[0]].shape[axes:]))
        with listening():  # The draw has been recorded once.
            for stage, kind in ((self._for_mask, "mask"), (self._for_masks, "masks")):
                for name in sample.names_of(kind):
                    opened: Any = sample.kinds[name]
                    masks = opened.plan(name, targets[name], size, axes).result()
                    [painted] = stage.run(Sample((masks,), axes), key).values
                    targets[name] = painted[..., 0] if kind == "masks" else painted
        return result.with_values(targets.values())
