"""Crops that look at the boxes or the mask, and the zoom-out that goes with them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array, beside, is_traced, namespace, to_host
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.dtypes import INTEGERS, cast, name_of
from ..._core.enums import Border, Inter
from ..._core.finish import NO_FINISH
from ..._core.geometry import Window, image_size
from ..._core.keys import Key, KeyLike
from ..primitives.resample import resample
from ..stages import Image, Sample, Step, image_stage, transform
from ..stages.guided import Guide, GuidedCrop
from ..stages.targets import Targets
from .cropping import draw_corner
from .fills import FillValue
from .padding import check_border
from .resizing import drawn_box

__all__ = [
    "random_balanced_crop",
    "random_box_safe_crop",
    "random_foreground_crop",
    "random_iou_crop",
    "random_zoom_out",
]

_BOX = ("top", "left", "height", "width")
_MOST_ROUNDS = 32  # With the default choices, two in 100,000 draws would need more, at the worst.
_MOST_ATTEMPTS = 1000
_MOST_ZOOM = 1e3


@transform
def random_iou_crop(
    image: Array,
    boxes: Array,
    scale: Sequence[float] = (0.3, 1.0),
    ratio: Sequence[float] = (0.5, 2.0),
    min_ious: Sequence[float] = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0),
    max_attempts: int = 40,
    *,
    size: Size | None = None,
    interpolation: Inter = Inter.BILINEAR,
    antialias: bool = False,
    key: KeyLike,
) -> Any:
    """SSD's crop (Liu et al., 2016): one that holds the centre of a box and overlaps it enough.

    A box whose centre is left out becomes zeros, and is no longer `valid`.

    Args:
        boxes: Rows of x1, y1, x2, y2. They come back with the image.
        scale: The range of each side's share of the image's, drawn uniformly.
        ratio: The range allowed for the width over the height.
        min_ious: One is drawn, as the least intersection over union. 1 or more keeps the whole image.
        max_attempts: After this many crops have failed, another of `min_ious` is drawn. After 32 of those,
            the whole image is kept.
        size: Resize the crop to this, as `resize` does. Without it the size depends on the draw, which `jit`
            forbids.

    >>> image, boxes = F.random_iou_crop(np.zeros((90, 90)), [[30, 30, 60, 60]], size=32, key=0)
    >>> image.shape, boxes.shape
    ((32, 32), (1, 4))
    """
    low, high = checks.interval("scale", scale, 0, 1)
    shares = (low + (high - low) * draws.quantiles()).astype(np.float32)
    ratios = checks.interval("ratio", ratio, 0, math.inf)
    ious = np.array(checks.sequence("min_ious", min_ious, lambda n, x: checks.number(n, x, 0)), np.float32)
    attempts = 1 + 2 * np.arange(checks.integer("max_attempts", max_attempts, 1, _MOST_ATTEMPTS))

    def candidates(guide: Guide, keys: Key, first_slots: Array) -> tuple[Array, list[Array]]:
        """Which crops will do, and the crops, with rounds and attempts along the last two axes."""
        least = draws.entry(ious, draws.below(draws.words(keys, first_slots)[0], len(ious)))
        for_sides, for_corner = (draws.words(keys, first_slots + attempts + k) for k in range(2))
        height, width = (
            draws.where(least >= 1, side, draws.to_int(draws.pick(word, shares) * side))
            for word, side in zip(for_sides, guide.size, strict=True)
        )
        top, left = (
            draws.below(word, draws.clip(side - own, 1, side))
            for word, side, own in zip(for_corner, guide.size, (height, width), strict=True)
        )
        crop = [top, left, height, width]
        tall, wide = cast(height, "float32"), cast(width, "float32")
        in_shape = (height > 0) & (width > 0) & (wide >= ratios[0] * tall) & (wide <= ratios[1] * tall)
        return (least >= 1) | (in_shape & _overlaps(guide, crop, least)), crop

    def draw(guide: Guide, key: Key) -> dict[str, Drawn]:
        guide, keys = _boxes_at_hand(guide), key if key.is_single else key.at((..., None, None))
        slots = np.arange(_MOST_ROUNDS)[:, None] * (attempts[-1] + 2)
        xp, box, done = namespace(guide.value), [0, 0, *guide.size], np.zeros(guide.batch, bool)
        for rounds in slots[:, None] if xp is np else [slots]:  # A trace cannot stop early.
            accepted, crop = candidates(guide, keys, rounds)
            accepted = accepted.reshape(*guide.batch, -1)
            first, found = xp.argmax(accepted, axis=-1, keepdims=True), xp.any(accepted, axis=-1)
            chosen = (xp.take_along_axis(xp.reshape(x, accepted.shape), first, axis=-1)[..., 0] for x in crop)
            box, done = (
                [xp.where(found & ~done, *pair) for pair in zip(chosen, box, strict=True)],
                done | found,
            )
            if xp is np and done.all():
                break
        return dict(zip(_BOX, box, strict=True))

    lower = drawn_box(size, interpolation, antialias)
    stage = GuidedCrop(("boxes",), draw, lower, ragged=size is None, prepare=_without_outsiders)
    return stage(image, boxes, key=key)


def _boxes_at_hand(guide: Guide) -> Guide:
    """With float32 boxes and their flags on the host, where the draw is needed, unless they are traced."""
    boxes, flags = (x if is_traced(guide.value) else to_host(x) for x in (guide.value, guide.flags))
    return guide._replace(value=cast(boxes, "float32"), flags=flags)


def _overlaps(guide: Guide, crop: list[Array], least: Array) -> Array:
    xp, boxes = namespace(guide.value), guide.value[..., None, None, :, :]
    top, left, height, width = (cast(beside(x, boxes), "float32")[..., None] for x in crop)
    x1, y1, x2, y2 = (boxes[..., k] for k in range(4))
    shared = (xp.minimum(x2, left + width) - xp.maximum(x1, left)) * (
        xp.minimum(y2, top + height) - xp.maximum(y1, top)
    )
    enough = shared >= least[..., None] * ((x2 - x1) * (y2 - y1) + height * width - shared)
    return xp.any(
        enough & _holds_centre(boxes, top, left, height, width) & guide.flags[..., None, None, :], axis=-1
    )


def _holds_centre(boxes: Array, top: Array, left: Array, height: Array, width: Array) -> Array:
    x, y = (boxes[..., 0] + boxes[..., 2]) / 2, (boxes[..., 1] + boxes[..., 3]) / 2
    return (left < x) & (x < left + width) & (top < y) & (y < top + height)


def _without_outsiders(sample: Sample, box: dict[str, Drawn]) -> Targets:
    def zeroed(boxes: Array) -> Array:
        crop = (beside(box[name], boxes, boxes.dtype)[..., None] for name in _BOX)
        return namespace(boxes).where(_holds_centre(boxes, *crop)[..., None], boxes, 0.0)

    return {name: zeroed(sample.targets[name]) for name in sample.names_of("boxes")}


@transform
def random_box_safe_crop(
    image: Array,
    boxes: Array,
    size: Size | None = None,
    erosion: float = 0.0,
    interpolation: Inter = Inter.BILINEAR,
    *,
    antialias: bool = False,
    key: KeyLike,
) -> Any:
    """A crop that holds every valid box. Each edge lies anywhere between the boxes and the image's edge.

    Args:
        boxes: Rows of x1, y1, x2, y2. They come back with the image.
        size: As in `random_iou_crop`.
        erosion: The share of the extent of two or more boxes that may be cut off, half on each side. Without
            any box, the crop has the image's shape, and its sides are at most this share shorter.

    >>> _, boxes = F.random_box_safe_crop(np.zeros((90, 90)), [[30, 30, 60, 50]], key=0)
    >>> boxes[:, 2:] - boxes[:, :2]
    array([[30., 20.]], dtype=float32)
    """
    lost = checks.probability("erosion", erosion)

    def draw(guide: Guide, key: Key) -> dict[str, Drawn]:
        guide = _boxes_at_hand(guide)
        xp, area = namespace(guide.value), guide.size
        far = xp.asarray(area[::-1], dtype=xp.float32)
        nothing = xp.broadcast_to(xp.concat([far, 0 * far]), (*guide.batch, 1, 4))
        rows = xp.concat([xp.where(guide.flags[..., None], guide.value, nothing), nothing], axis=-2)
        start, stop = (
            xp.maximum(xp.min(rows[..., :2], axis=-2), 0),
            xp.minimum(xp.max(rows[..., 2:], axis=-2), far),
        )
        count = xp.sum(guide.flags, axis=-1)
        cut = (stop - start) * xp.where(count > 1, np.float32(lost / 2), np.float32(0))[..., None]
        before, after = (
            cast(draws.stack(list(map(draws.unit, draws.words(key, k)))), "float32") for k in (1, 2)
        )
        corner = xp.floor(xp.minimum(before * (start + cut), far - 1))
        end = xp.maximum(
            far - xp.ceil(after * (far - stop + cut)), xp.maximum(xp.ceil(stop - cut), corner + 1)
        )
        around = [draws.to_int(x[..., k]) for x in (corner, end - corner) for k in (1, 0)]

        shortest = max(int(area[0] * (1 - lost)), 1)
        height = shortest + draws.one_of(key, area[0] - shortest + 1, 3)
        width = draws.clip(height * area[1] // area[0], 1, area[1])
        anywhere = [*draw_corner(key, area, (height, width)), height, width]
        return {
            name: xp.where((count > 0) & (lost < 1), *pair)
            for name, *pair in zip(_BOX, around, anywhere, strict=True)
        }

    lower = drawn_box(size, interpolation, antialias)
    return GuidedCrop(("boxes",), draw, lower, ragged=size is None)(image, boxes, key=key)


@transform
def random_foreground_crop(
    image: Array, mask: Array, size: Size, background: Sequence[float] = (0,), *, key: KeyLike
) -> Any:
    """A crop around a uniformly drawn pixel of the foreground, or anywhere if there is none.

    Args:
        mask: It comes back with the image. Of named targets, `masks` serve where there is no `mask`.
        size: (height, width), or one int for a square.
        background: The values of the mask that do not count.

    >>> F.random_foreground_crop(np.arange(9).reshape(3, 3), [[0, 0, 0], [0, 0, 1], [0, 0, 0]], 1, key=0)
    (array([[5]]), array([[1]]))
    """
    box, blank = checks.size("size", size), checks.sequence("background", background, checks.number)

    def draw(guide: Guide, key: Key) -> dict[str, Drawn]:
        xp, area, axes = namespace(guide.value), guide.size, len(guide.batch)
        if box[0] > area[0] or box[1] > area[1]:
            raise ValueError(f"the crop size {box} exceeds the image's, {area}; put PadIfSmaller first")
        marked = _is_none_of(guide.value, blank)
        if guide.family == "masks":
            marked = xp.any(xp.reshape(marked, (*guide.batch, marked.shape[axes], *area)), axis=axes)
        elif marked.ndim > axes + 2:
            marked = xp.any(marked, axis=-1)
        total, pixel = _nth_marked(marked, draws.words(key, 1)[0])
        anywhere, inside = draw_corner(key, area, box), draws.words(key, 2)
        corner = {}
        for k, name in enumerate(("top", "left")):
            around = draws.clip(
                pixel[k] - beside(draws.below(inside[k], box[k]), total, total.dtype), 0, area[k] - box[k]
            )
            corner[name] = xp.where(total > 0, around, beside(anywhere[k], total, total.dtype))
        return corner

    def lower(image: Image, top: Drawn, left: Drawn) -> list[Step]:
        return [Window.crop(top, left, box)]

    return GuidedCrop(("mask", "masks"), draw, lower)(image, mask, key=key)


def _is_none_of(labels: Array, values: Sequence[float]) -> Array:
    """A value that the dtype cannot hold matches nothing, where some libraries would wrap it."""
    name = name_of(labels.dtype)
    if name == "bool":
        return (labels & (1 not in values)) | (~labels & (0 not in values))
    if name in INTEGERS:
        values = [int(x) for x in values if x == int(x) and INTEGERS[name][0] <= x <= INTEGERS[name][1]]
    differs = labels != values[0] if values else labels == labels
    for value in values[1:]:
        differs = differs & (labels != value)
    return differs


def _nth_marked(marked: Array, word: Drawn) -> tuple[Array, tuple[Array, Array]]:
    """How many pixels are marked, and the row and column of one that `word` picks."""
    xp = namespace(marked)

    def find(counts: Array, rank: Array) -> tuple[Array, Array]:
        before = xp.cumulative_sum(counts, axis=-1, dtype=xp.int32) <= rank[..., None]
        index = xp.minimum(xp.sum(cast(before, "int32"), axis=-1, dtype=xp.int32), counts.shape[-1] - 1)
        return index, rank - xp.sum(xp.where(before, counts, 0), axis=-1, dtype=xp.int32)

    counts = cast(xp.count_nonzero(marked, axis=-1), "int32")
    total = xp.sum(counts, axis=-1, dtype=xp.int32)
    row, rank = find(counts, beside(draws.to_int(word >> 1), counts, xp.int32) % xp.maximum(total, 1))
    rows = xp.broadcast_to(cast(row, "int64")[..., None, None], (*row.shape, 1, marked.shape[-1]))
    line = xp.take_along_axis(marked, rows, axis=-2)[..., 0, :]
    return total, (row, find(cast(line, "int32"), rank)[0])


@transform
def random_balanced_crop(
    image: Array,
    mask: Array,
    size: Size,
    max_share: float = 0.75,
    ignore: Sequence[int] = (255,),
    max_attempts: int = 10,
    *,
    key: KeyLike,
) -> Any:
    """A crop in which no class of the mask has too large a share, as recipes for ADE20K use.

    Args:
        mask: Integers of shape (H, W). It comes back with the image.
        size: (height, width), or one int for a square. A side of the image that is shorter is kept whole.
        max_share: Every class must have less than this share of the pixels that count.
        ignore: The labels that do not count.
        max_attempts: If this many crops fail, one more is drawn and taken.

    >>> F.random_balanced_crop(np.zeros((1, 4)), [[7, 7, 7, 8]], (1, 2), key=0)[1]
    array([[7, 8]])
    """
    wanted, ignored = (
        checks.size("size", size),
        checks.any_number("ignore", ignore, lambda n, x: checks.integer(n, x, -checks.INT32_MAX)),
    )
    share, attempts = (
        checks.number("max_share", max_share, 0.01, 1),
        checks.integer("max_attempts", max_attempts, 1, _MOST_ATTEMPTS),
    )

    def cut_to(area: tuple[int, int]) -> tuple[int, int]:
        return min(wanted[0], area[0]), min(wanted[1], area[1])

    def draw(guide: Guide, key: Key) -> dict[str, Drawn]:
        labels, box = guide.value, cut_to(guide.size)
        if name_of(labels.dtype) not in (*INTEGERS, "bool") or tuple(
            labels.shape[len(guide.batch) + 2 :]
        ) not in ((), (1,)):
            raise TypeError(
                f"the mask must hold one whole number for each pixel, "
                f"got {name_of(labels.dtype)} of shape {tuple(labels.shape)}"
            )
        labels = namespace(labels).reshape(labels, (*guide.batch, *guide.size, 1))
        corner, done = draw_corner(key.fold_in(attempts), guide.size, box), np.zeros(guide.batch, bool)
        for attempt in range(attempts):
            tried = draw_corner(key.fold_in(attempt), guide.size, box)
            found = _is_balanced(resample(labels, Window.crop(*tried, box), NO_FINISH), ignored, share)
            found = found if is_traced(found) else to_host(found)
            top, left = (
                namespace(found).where(found & ~done, *pair) for pair in zip(tried, corner, strict=True)
            )
            corner, done = (top, left), done | found
            if not is_traced(done) and done.all():
                break
        return {"top": corner[0], "left": corner[1]}

    def lower(image: Image, top: Drawn, left: Drawn) -> list[Step]:
        return [Window.crop(top, left, cut_to(image_size(image.shape)))]

    return GuidedCrop(("mask",), draw, lower)(image, mask, key=key)


def _is_balanced(crops: Array, ignored: Sequence[int], share: float) -> Array:
    """Sorted, a class with n pixels or more holds one of the places n, 2n, ..., so only those are counted."""
    xp = namespace(crops)
    labels = cast(xp.reshape(crops, (*crops.shape[:-3], math.prod(crops.shape[-3:]))), "int32")
    counted = _is_none_of(labels, ignored)
    total = xp.count_nonzero(counted, axis=-1, keepdims=True)
    too_many = xp.astype(xp.ceil(cast(total, "float32") * share), total.dtype)
    places = too_many * beside(np.arange(1, int(1 / share) + 1), labels, total.dtype)
    labels = xp.where(counted, labels, checks.INT32_MAX)
    suspects = xp.take_along_axis(
        xp.sort(labels, axis=-1, stable=False), xp.maximum(xp.minimum(places, total) - 1, 0), axis=-1
    )
    counts = xp.count_nonzero(labels[..., None, :] == suspects[..., None], axis=-1)
    return xp.asarray(xp.all(counts < too_many, axis=-1))


@transform
def random_zoom_out(
    image: Array,
    scale: Sequence[float] = (1.0, 4.0),
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    key: KeyLike,
) -> Array:
    """Lay an image anywhere on a larger canvas of the same shape, as SSD does (Liu et al., 2016).

    The size depends on the draw, which `jit` forbids. `scale_jitter` zooms out onto a fixed canvas.

    Args:
        scale: The range of the canvas's sides over the image's, drawn uniformly.
        fill_value: What the canvas holds: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.random_zoom_out(np.zeros((10, 20)), (2, 2), key=0).shape
    (20, 40)
    """
    zooms, border = (
        checks.interval("scale", scale, 1, _MOST_ZOOM),
        check_border(fill_value, Border.CONSTANT, mask_fill),
    )

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        if not key.is_single:
            raise TypeError("the draw sets the result's size, so it cannot run under jit; use ScaleJitter")
        zoom = draws.within(draws.words(key, 1)[0], *zooms)
        rows, columns = (int(side * zoom) - side for side in image_size(image.shape))
        top, left = map(draws.below, draws.words(key), (max(rows, 1), max(columns, 1)))
        return {"padding": (left, top, columns - left, rows - top)}

    return image_stage(
        lambda image, padding: border(image, padding),
        draw,
        geometric=True,
        keeps_pil=True,
        one_size=True,
        ragged=True,
    )(image, key=key)
