"""Resize an image, or a box in it."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.enums import Inter
from ..._core.geometry import Antialiased, Filter, Window, image_size
from ..._core.keys import Key, KeyLike
from ..stages import Image, Stage, Step, image_stage, transform
from ..stages.action import Action
from ..stages.choice import Choice
from .cropping import crop_inside, draw_corner

__all__ = ["random_resize", "random_resized_crop", "resize", "resized_crop"]

DEFAULT_SCALE = (0.08, 1.0)
DEFAULT_RATIO = (3 / 4, 4 / 3)
# Keep a drawn side finite in float32, and the attempts of a batch small in memory.
_MOST_EXTREME = 1e6
_MOST_ATTEMPTS = 10_000
_ANTIALIASED: dict[Inter, Filter] = {Inter.BILINEAR: Antialiased.BILINEAR, Inter.BICUBIC: Inter.PILCUBIC}


@transform
def resize(
    image: Array,
    size: Size,
    interpolation: Inter = Inter.BILINEAR,
    *,
    antialias: bool = False,
    key: KeyLike = None,
) -> Array:
    """Resize an image. Integer results are rounded and clipped to the dtype.

    Args:
        size: (height, width), or one int for the shorter side; the longer is then rounded down.
        interpolation: See `Inter`.
        antialias: Widen `BILINEAR` and `BICUBIC` when shrinking, so that every pixel counts, as Pillow does.

    >>> F.resize(np.zeros((375, 500, 3), np.uint8), 256).shape
    (256, 341, 3)
    """
    resizing = _resizing(size, interpolation, antialias)
    return image_stage(lambda image: resizing(image_size(image.shape)), geometric=True, keeps_pil=True)(
        image, key=key
    )


@transform
def random_resize(image: Array, size: Size, *, key: KeyLike) -> Array:
    """`resize` with `NEAREST`, `BILINEAR`, `BICUBIC` or `AREA`, each as likely as any other.

    >>> F.random_resize(np.zeros((375, 500, 3), np.uint8), (224, 224), key=0).shape
    (224, 224, 3)
    """
    filters = Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC, Inter.AREA

    def branch(interpolation: Inter) -> Stage:
        resizing = _resizing(size, interpolation, antialias=False)
        return image_stage(lambda image: resizing(image_size(image.shape)), geometric=True)

    def draw(_: None, key: Key) -> dict[str, Drawn]:
        index = draws.one_of(key, len(filters))
        return {"_index": index, "interpolation": filters[index] if draws.is_number(index) else index}

    return Choice(Action(lambda _, _index: _index, draw, {}), list(map(branch, filters)))(image, key=key)


@transform
def resized_crop(
    image: Array,
    top: int,
    left: int,
    height: int,
    width: int,
    size: Size,
    interpolation: Inter = Inter.BILINEAR,
    *,
    antialias: bool = False,
    key: KeyLike = None,
) -> Array:
    """Cut out a box, which must lie inside the image, and resize it as `resize` does.

    >>> F.resized_crop(np.zeros((100, 100), np.uint8), 10, 20, 30, 60, size=15).shape
    (15, 30)
    """
    corner = checks.integer("top", top), checks.integer("left", left)
    box = checks.count("height", height), checks.count("width", width)
    resizing = _resizing(size, interpolation, antialias)(box)
    return image_stage(lambda image: [crop_inside(image, *corner, box), *resizing], geometric=True)(
        image, key=key
    )


def _filter(interpolation: Inter, antialias: bool) -> Filter:
    checks.member("interpolation", interpolation, Inter)
    return (
        _ANTIALIASED.get(interpolation, interpolation)
        if checks.flag("antialias", antialias)
        else interpolation
    )


def _resizing(size: Size, interpolation: Inter, antialias: bool) -> Callable[[tuple[int, int]], list[Step]]:
    fixed, keeps_aspect = checks.size("size", size), checks.is_integer(size)
    kernel = _filter(interpolation, antialias)

    def steps(old: tuple[int, int]) -> list[Step]:
        new = (fixed[0] * old[0] // min(old), fixed[1] * old[1] // min(old)) if keeps_aspect else fixed
        return [] if new == old else [Window.resize(0, 0, old, new, kernel)]

    return steps


@transform
def random_resized_crop(
    image: Array,
    size: Size,
    scale: Sequence[float] = DEFAULT_SCALE,
    ratio: Sequence[float] = DEFAULT_RATIO,
    interpolation: Inter = Inter.BILINEAR,
    max_attempts: int = 10,
    *,
    antialias: bool = False,
    key: KeyLike,
) -> Array:
    """Cut out a box of random area, shape and position, and resize it.

    Args:
        size: The result's (height, width), or one int for a square.
        scale: The range of the box's share of the image's area, drawn uniformly.
        ratio: The range of its width over its height, drawn log-uniformly.
        interpolation: See `Inter`.
        max_attempts: If this many boxes do not fit, take the largest centred one with an allowed ratio.
        antialias: As in `resize`.

    >>> F.random_resized_crop(np.zeros((375, 500, 3), np.uint8), 224, key=0).shape
    (224, 224, 3)
    """
    output = checks.size("size", size)
    scales = checks.interval("scale", scale, 0, _MOST_EXTREME)
    checks.positive("scale[1]", scales[1])
    ratios = checks.interval("ratio", ratio, 1 / _MOST_EXTREME, _MOST_EXTREME)
    kernel = _filter(interpolation, antialias)
    slots = range(1, 1 + checks.integer("max_attempts", max_attempts, 1, _MOST_ATTEMPTS))
    root_scale, root_ratio, inverse_ratio = _box_tables(scales, ratios)

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        area = image_size(image.shape)
        side = np.float32(math.sqrt(area[0] * area[1]))

        def attempt(for_scale: Drawn, for_ratio: Drawn) -> tuple[Drawn, tuple[Drawn, ...]]:
            width = draws.rounded(
                draws.pick(for_scale, root_scale) * draws.pick(for_ratio, root_ratio) * side
            )
            height = draws.rounded(width * draws.pick(for_ratio, inverse_ratio))
            return (height > 0) & (height <= area[0]) & (width > 0) & (width <= area[1]), (height, width)

        largest = _largest_box(area, ratios)
        found, (height, width) = draws.first_accepted(key, slots, attempt, largest)
        top, left = draw_corner(key, area, (height, width))
        top = draws.where(found, top, (area[0] - largest[0] + 1) // 2)
        left = draws.where(found, left, (area[1] - largest[1] + 1) // 2)
        return {"top": top, "left": left, "height": height, "width": width}

    def lower(image: Image, top: Drawn, left: Drawn, height: Drawn, width: Drawn) -> list[Step]:
        return [Window.resize(top, left, (height, width), output, kernel)]

    return image_stage(lower, draw, geometric=True, keeps_pil=True, one_size=True)(image, key=key)


@lru_cache(maxsize=64)
def _box_tables(scale: tuple[float, float], ratio: tuple[float, float]) -> tuple[NDArray[np.float32], ...]:
    # Tabulated, since `exp` and `sqrt` differ in the last bit between backends, and so would some boxes.
    scales = scale[0] + (scale[1] - scale[0]) * draws.quantiles()
    ratios = ratio[0] * (ratio[1] / ratio[0]) ** draws.quantiles()
    return tuple(table.astype(np.float32) for table in (np.sqrt(scales), np.sqrt(ratios), 1 / ratios))


def _largest_box(area: tuple[int, int], ratio: tuple[float, float]) -> tuple[int, int]:
    height, width = area
    if width / height < ratio[0]:
        return max(int(width / ratio[0] + 0.5), 1), width
    if width / height > ratio[1]:
        return height, max(int(height * ratio[1] + 0.5), 1)
    return area
