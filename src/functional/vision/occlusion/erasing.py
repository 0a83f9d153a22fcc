"""Paint over boxes of an image."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...._core import checks, draws, varying
from ...._core.arrays import Array, Shape
from ...._core.draws import Drawn
from ...._core.keys import Key, KeyLike
from ...._core.varying import Bounded, Varying
from ...stages import Image, Step, image_stage, transform
from ..cropping import draw_corner
from ..fills import FillValue, check_fill
from .boxes import Edges, plane_shape, stacked_boxes
from .painting import Noise, check_paint, color_rows, erasing_levels, paint, paint_noise

__all__ = ["cut_out", "erase", "random_erasing"]

DEFAULT_SCALE = (0.02, 0.33)
DEFAULT_RATIO = (0.3, 3.3)
# Keep a drawn side finite in float32, a corner within int32, and the draws of a batch small in memory.
_MOST_EXTREME = 1e6
_LONGEST_SIDE = 2**24
_MOST_DRAWS = 10_000
_MOST_BOXES = 100
_COIN_SLOT, _FIRST_ATTEMPT_SLOT = 1, 2

ErasingValue: TypeAlias = FillValue | Literal["random", "random_color"]


@transform
def erase(
    image: Array,
    top: int,
    left: int,
    height: int,
    width: int,
    value: FillValue = 0.0,
    inplace: bool = False,
    *,
    key: KeyLike = None,
) -> Array:
    """Fill a box with `value`. The box is clipped at the image's edge.

    Args:
        value: One number, or one for each channel, in the image's own units.
        inplace: Write to the input too, unless it is read-only, as all JAX arrays are.

    >>> F.erase(np.ones((2, 3), np.uint8), top=0, left=1, height=1, width=5, value=9)
    array([[1, 9, 9],
           [1, 1, 1]], dtype=uint8)
    """
    top, left = checks.integer("top", top), checks.integer("left", left)
    edges = top, left, top + checks.count("height", height), left + checks.count("width", width)
    box = np.minimum([[edges]], checks.INT32_MAX).astype(np.int32)
    fill = check_fill("value", value)
    checks.flag("inplace", inplace)

    def lower(image: Image) -> list[Step]:
        boxes = box.repeat(image.batch[0], axis=0) if image.batch else box
        return paint(image, plane_shape(image.shape, True), boxes, color_rows(image, fill, True), inplace)

    return image_stage(lower)(image, key=key)


@transform
def cut_out(image: Array, length: int, num_patches: int = 1, is_hwc: bool = True, *, key: KeyLike) -> Array:
    """Set squares at random places to 0 (DeVries and Taylor, 2017).

    A square's top left corner is uniform from `-length` to the image's side, so the square may hang over
    the edge or miss the image.

    Args:
        length: The side of each square, in pixels.
        is_hwc: False for images of shape (..., C, H, W).

    >>> F.cut_out(np.ones((3, 4), np.uint8), 2, key=3)
    array([[1, 1, 1, 1],
           [1, 1, 0, 0],
           [1, 1, 0, 0]], dtype=uint8)
    """
    length = checks.integer("length", length, 1, _LONGEST_SIDE)
    patches = checks.integer("num_patches", num_patches, 1, _MOST_DRAWS)
    checks.flag("is_hwc", is_hwc)

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        shape = plane_shape(image.shape, is_hwc)
        rows, columns = shape[1] + length + 1, shape[2] + length + 1
        if key.is_single:  # Python's numbers are far quicker than short arrays.
            words = [draws.words(key, slot) for slot in range(patches)]
        else:
            words = [draws.words(key.at((..., None)), np.arange(patches, dtype=np.uint32))]
        corners = [(draws.below(down, rows), draws.below(across, columns)) for down, across in words]
        edges = [(bottom - length, right - length, bottom, right) for bottom, right in corners]
        boxes = stacked_boxes(edges).reshape(-1, patches, 4)
        shown = boxes if image.batch else boxes[0]
        return {"top": shown[..., 0], "left": shown[..., 1], "_boxes": boxes}

    def lower(image: Image, _boxes: Array) -> list[Step]:
        return paint(
            image, plane_shape(image.shape, is_hwc), _boxes, color_rows(image, (0.0,), is_hwc), inplace=False
        )

    return image_stage(lower, draw, one_size=is_hwc, planar=not is_hwc)(image, key=key)


@transform
def random_erasing(
    image: Array,
    prob: Varying = 0.5,
    scale: Sequence[float] = DEFAULT_SCALE,
    ratio: Sequence[float] = DEFAULT_RATIO,
    value: ErasingValue = 0,
    inplace: bool = False,
    max_attempts: int = 10,
    *,
    is_hwc: bool = False,
    log_ratio: bool = False,
    count: Bounded = 1,
    key: KeyLike,
) -> Array:
    """With probability `prob`, fill a box of random area, shape and position (Zhong et al., 2020).

    It takes channels first, as `ToTensor` gives them, unless `is_hwc` is set. Without that, an image that
    looks like (H, W, C) gets a warning.

    Args:
        scale: The range of the box's share of the image's area, drawn uniformly.
        ratio: The range of its width over its height, drawn uniformly.
        value: One number, one for each channel, "random" for noise, or "random_color" for one draw of it
            for each channel. The noise is standard normal in a float image, and uniform from 0 to the
            dtype's maximum in any other.
        inplace: Write to the input too, unless it is read-only, as all JAX arrays are.
        max_attempts: If none of this many boxes is smaller than the image on both axes, erase nothing.
        is_hwc: True for images of shape (..., H, W, C).
        log_ratio: Draw the ratio so that its logarithm is uniform, as torchvision and timm do.
        count: Erase this many boxes, each with its area divided by their number.

    >>> F.random_erasing(np.ones((1, 3, 5), np.uint8), prob=1.0, value=7, key=0)
    array([[[1, 1, 1, 1, 1],
            [1, 1, 1, 1, 1],
            [1, 7, 7, 1, 1]]], dtype=uint8)
    """
    prob = varying.probability("prob", prob)
    scales = checks.interval("scale", scale, 0, _MOST_EXTREME)
    checks.positive("scale[1]", scales[1])
    ratios = checks.interval("ratio", ratio, 1 / _MOST_EXTREME, _MOST_EXTREME)
    tables = _box_tables(scales, ratios, checks.flag("log_ratio", log_ratio))
    fill = check_paint("value", value, ("random", "random_color"))
    count = varying.integer("count", count, 1, _MOST_BOXES)
    most = max(varying.extremes(count))
    checks.flag("inplace", inplace)
    checks.flag("is_hwc", is_hwc)
    attempts = checks.integer("max_attempts", max_attempts, 1, _MOST_DRAWS)
    slots = range(_FIRST_ATTEMPT_SLOT, _FIRST_ATTEMPT_SLOT + attempts)

    def draw(image: Image, key: Key, prob: Drawn, count: Drawn) -> dict[str, Drawn]:
        size, applied = plane_shape(image.shape, is_hwc)[1:3], draws.coin(key, prob, _COIN_SLOT)
        side, boxes = _typical_side(size[0] * size[1], count, most), []
        for k in range(most):
            own, is_due = key.fold_in(k) if k else key, applied & (k < count)
            height, width = (x * is_due for x in _draw_sides(own, slots, tables, size, side, log_ratio))
            boxes.append((*draw_corner(own, size, (height, width)), height, width))
        shown = boxes[0] if most == 1 else zip(*boxes, strict=True)
        edges = [(top, left, top + height, left + width) for top, left, height, width in boxes]
        return dict(zip(("top", "left", "height", "width"), shown, strict=True), _edges=edges)

    def lower(image: Image, key: Key, _edges: list[Edges]) -> Iterable[Step]:
        boxes = stacked_boxes(_edges)
        if isinstance(fill, str):
            noise = Noise(key, erasing_levels(image.dtype), fill == "random_color")
            return paint_noise(image, is_hwc, boxes, noise, inplace)
        return paint(image, plane_shape(image.shape, is_hwc), boxes, color_rows(image, fill, is_hwc), inplace)

    stage = image_stage(lower, draw, one_size=is_hwc, planar=not is_hwc, prob=prob, count=count)
    return stage(image, key=key)


def _typical_side(area: int, count: Drawn, most: int) -> Drawn:
    """The float32 side of a square of `area / count`."""
    if draws.is_number(count):
        return np.float32(math.sqrt(area / count))
    return draws.entry(np.sqrt(area / np.arange(1, most + 1)).astype(np.float32), count - 1)


def _draw_sides(
    key: Key, slots: range, tables: tuple[Array, ...], size: Shape, side: Drawn, independent: bool
) -> tuple[Drawn, ...]:
    """The height follows from the rounded width, unless the two are `independent`."""
    root_scale, root_ratio, inverse_ratio = tables
    is_shared = not np.ndim(side)
    side = side if is_shared else side[..., None]

    def attempt(for_scale: Drawn, for_ratio: Drawn) -> tuple[Drawn, tuple[Drawn, ...]]:
        width = draws.pick(for_scale, root_scale) * draws.pick(for_ratio, root_ratio) * side
        rounded = draws.rounded(width)
        height = draws.rounded((width if independent else rounded) * draws.pick(for_ratio, inverse_ratio))
        return (height < size[0]) & (rounded < size[1]), (height, rounded)

    return (draws.first_accepted if is_shared else draws.all_attempts)(key, slots, attempt, (0, 0))[1]


@lru_cache(maxsize=64)
def _box_tables(
    scale: tuple[float, float], ratio: tuple[float, float], log_ratio: bool
) -> tuple[NDArray[np.float32], ...]:
    scales, ratios = (low + (high - low) * draws.quantiles() for low, high in (scale, ratio))
    if log_ratio:
        ratios = ratio[0] * (ratio[1] / ratio[0]) ** draws.quantiles()
    return tuple(table.astype(np.float32) for table in (np.sqrt(scales), np.sqrt(ratios), 1 / ratios))
