"""Resize an image, or a box in it."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, draws, varying
from ..._core.arrays import Array
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.enums import Inter
from ..._core.geometry import Antialiased, Filter, Window, image_size
from ..._core.keys import Key, KeyLike
from ..primitives.boxes import BoxRules, random_box
from ..stages import Image, Stage, Step, image_stage, transform
from ..stages.action import Action
from ..stages.choice import Choice
from ..stages.images import Lowering
from .cropping import crop_inside, draw_corner

__all__ = ["random_resize", "random_resized_crop", "random_sized_crop", "resize", "resized_crop"]

DEFAULT_SCALE = (0.08, 1.0)
DEFAULT_RATIO = (3 / 4, 4 / 3)
# Keep a drawn side finite in float32, and the attempts of a batch small in memory.
_MOST_EXTREME = 1e6
_MOST_ATTEMPTS = 10_000
_ANTIALIASED: dict[Inter, Filter] = {Inter.BILINEAR: Antialiased.BILINEAR, Inter.BICUBIC: Inter.PILCUBIC}


@transform
def resize(
    image: Array,
    size: Size | None,
    interpolation: Inter = Inter.BILINEAR,
    *,
    antialias: bool = False,
    max_size: int | None = None,
    convention: str | None = None,
    key: KeyLike = None,
) -> Array:
    """Resize an image. Integer results are rounded and clipped to the dtype.

    Args:
        size: (height, width), or one int for the shorter side; the longer is then rounded down.
        interpolation: See `Inter`.
        antialias: Widen `BILINEAR` and `BICUBIC` when shrinking, so that every pixel counts, as Pillow does.
        max_size: If the longer side would exceed this, it gets this length, and the shorter shrinks with it,
            rounded down as in torchvision. With `size=None` it always does.
        convention: "detr" rounds as DETR's image processor does once `max_size` applies: the shorter side to
            the nearest pixel, and the longer down.

    >>> F.resize(np.zeros((375, 500, 3), np.uint8), 256).shape
    (256, 341, 3)
    """
    resizing = _resizing(size, interpolation, antialias, max_size, convention)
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


def check_filter(interpolation: Inter, antialias: bool) -> Filter:
    checks.member("interpolation", interpolation, Inter)
    return (
        _ANTIALIASED.get(interpolation, interpolation)
        if checks.flag("antialias", antialias)
        else interpolation
    )


def _resizing(
    size: Size | None,
    interpolation: Inter,
    antialias: bool,
    max_size: int | None = None,
    convention: str | None = None,
) -> Callable[[tuple[int, int]], list[Step]]:
    cap = None if max_size is None else checks.count("max_size", max_size)
    fixed = None if size is None and cap else checks.size("size", size)
    keeps_aspect = size is None or checks.is_integer(size)
    if cap and not keeps_aspect:
        raise ValueError(f"max_size needs a size that is one int, for the shorter side, got {size!r}")
    as_detr = checks.option("convention", convention, (None, "detr")) is not None
    kernel = check_filter(interpolation, antialias)

    def steps(old: tuple[int, int]) -> list[Step]:
        if fixed and not keeps_aspect:
            new = fixed
        else:
            short, long = _sides(min(old), max(old), fixed and fixed[0], cap, as_detr)
            new = (short, long) if old[0] <= old[1] else (long, short)
        return [] if new == old else [Window.resize(0, 0, old, new, kernel)]

    return steps


def _sides(short: int, long: int, wanted: int | None, cap: int | None, as_detr: bool) -> tuple[int, int]:
    """The new shorter and longer side."""
    if cap and as_detr and (wanted is None or long / short * wanted > cap):
        exact = cap * short / long
        return (short, long) if round(exact) == short else (max(round(exact), 1), int(exact * long / short))
    if wanted:
        short, long = wanted, wanted * long // short
    return (max(cap * short // long, 1), cap) if cap and (wanted is None or long > cap) else (short, long)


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
    convention: str | None = None,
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
        convention: "torchvision" leaves an odd pixel after that centred box rather than before it.

    >>> F.random_resized_crop(np.zeros((375, 500, 3), np.uint8), 224, key=0).shape
    (224, 224, 3)
    """
    output = checks.size("size", size)
    scales = checks.interval("scale", scale, 0, _MOST_EXTREME)
    checks.positive("scale[1]", scales[1])
    ratios = checks.interval("ratio", ratio, 1 / _MOST_EXTREME, _MOST_EXTREME)
    lower = drawn_box(output, interpolation, antialias)
    attempts = checks.integer("max_attempts", max_attempts, 1, _MOST_ATTEMPTS)
    odd = int(checks.option("convention", convention, (None, "torchvision")) is None)
    rules = BoxRules(attempts, odd, ratios, _box_tables(scales, ratios))

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        top, left, height, width = random_box(key.high, key, rules, image_size(image.shape))
        return {"top": top, "left": left, "height": height, "width": width}

    return image_stage(lower, draw, geometric=True, keeps_pil=True, one_size=True, any_sizes=True)(
        image, key=key
    )


@lru_cache(maxsize=64)
def _box_tables(scale: tuple[float, float], ratio: tuple[float, float]) -> NDArray[np.float32]:
    # Tabulated, since `exp` and `sqrt` differ in the last bit between backends, and so would some boxes.
    scales = scale[0] + (scale[1] - scale[0]) * draws.quantiles()
    ratios = ratio[0] * (ratio[1] / ratio[0]) ** draws.quantiles()
    return np.array([np.sqrt(scales), np.sqrt(ratios), 1 / ratios], np.float32)


@transform
def random_sized_crop(
    image: Array,
    heights: Sequence[int],
    widths: Sequence[int] | None = None,
    *,
    ratio: float = 1.0,
    size: Size | None = None,
    interpolation: Inter = Inter.BILINEAR,
    antialias: bool = False,
    key: KeyLike,
) -> Array:
    """Cut out a box whose sides are drawn in pixels, at a uniformly drawn position.

    Args:
        heights: (min, max), both included.
        widths: Likewise. Each side is then drawn from those in its range that fit, or is the image's own.
        ratio: Without `widths`, the width is the height times this, and a box that is too large is cut down.
        size: Resize the box to this, as `resize` does. Without it the size depends on the draw, which `jit`
            forbids.

    >>> F.random_sized_crop(np.zeros((50, 50)), (20, 20), (30, 30), key=0).shape
    (20, 30)
    """
    down = _check_lengths("heights", heights)
    across = None if widths is None else _check_lengths("widths", widths)
    if checks.positive("ratio", ratio) != 1 and across:
        raise ValueError("give widths or a ratio, not both")

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        area, words = image_size(image.shape), draws.words(key, 1)
        if across:
            height, width = (
                _between(word, min(low, side), min(high, side))
                for word, (low, high), side in zip(words, (down, across), area, strict=True)
            )
        else:
            height = _between(words[0], *down)
            width = draws.to_int(draws.clip(draws.widened(height) * ratio, 1, area[1]))
            height = draws.clip(height, 1, area[0])
        top, left = draw_corner(key, area, (height, width))
        return {"top": top, "left": left, "height": height, "width": width}

    lower = drawn_box(size, interpolation, antialias)
    return image_stage(lower, draw, geometric=True, one_size=True, ragged=size is None)(image, key=key)


def drawn_box(size: Size | None, interpolation: Inter, antialias: bool) -> Lowering:
    """The steps that cut out a box whose sides are drawn, and resize it if there is a `size`."""
    output = None if size is None else checks.size("size", size)
    kernel = check_filter(interpolation, antialias)

    def lower(image: Image, top: Drawn, left: Drawn, height: Drawn, width: Drawn) -> list[Step]:
        if output:
            return [Window.resize(top, left, (height, width), output, kernel)]
        if not (draws.is_number(height) and draws.is_number(width)):
            raise TypeError("the draw sets the result's size, so under jit this op needs a size to resize to")
        return [Window.crop(top, left, (height, width))]

    return lower


def _check_lengths(name: str, value: Sequence[int]) -> tuple[int, int]:
    return varying.ordered(name, *checks.sequence(name, value, checks.count, (2,)))


def _between(word: Drawn, low: int, high: int) -> Drawn:
    return low + draws.below(word, high - low + 1)
