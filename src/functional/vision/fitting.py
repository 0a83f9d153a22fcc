"""Bring an image to a size, or within a limit, without changing its shape."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.enums import Border, Inter
from ..._core.geometry import Placement, Window, image_size
from ..._core.keys import Key, KeyLike
from ..stages import Image, Step, image_stage, transform
from .fills import FillValue, check_fill, fill_for
from .padding import check_border
from .resizing import check_filter

__all__ = ["letterbox", "pad_if_smaller", "resize_to_fit", "scale_jitter"]

Pair: TypeAlias = tuple[Drawn, Drawn]
Placing: TypeAlias = Callable[[Image, Pair, Drawn, Drawn, tuple[int, int]], Step]

_MOST_SCALE = 1e3
_ROUNDINGS: dict[str, Callable[[Drawn], Drawn]] = {
    "nearest": lambda x: round(x) if draws.is_number(x) else draws.rounded(x),
    "half_up": lambda x: draws.library(x).floor(x + 0.5),
    "down": lambda x: draws.library(x).floor(x),
    "up": lambda x: draws.library(x).ceil(x),
}
# How far down and across an image lies, in halves of the room that it leaves.
_POSITIONS = {
    "center": (1, 1),
    "top_left": (0, 0),
    "top_right": (0, 2),
    "bottom_left": (2, 0),
    "bottom_right": (2, 2),
    "random": None,
}


@transform
def resize_to_fit(
    image: Array,
    size: int | Sequence[int | None] | None = None,
    interpolation: Inter = Inter.BILINEAR,
    *,
    shorter: int | None = None,
    max_pixels: int | None = None,
    cover: bool = False,
    enlarge: bool = True,
    scale: float = 1.0,
    multiple: int = 1,
    rounding: str = "nearest",
    antialias: bool = False,
    key: KeyLike = None,
) -> Array:
    """Resize both sides by one factor: the largest that all the limits allow, or 1 if there are none.

    Args:
        size: The longest side, or the (height, width) to fit in, where None is no limit.
        interpolation: See `Inter`.
        shorter: The shorter side.
        max_pixels: The height times the width.
        cover: Just cover `size` rather than fit in it.
        enlarge: If False, an image within the limits keeps its size.
        scale: A further factor, which the limits do not bound.
        multiple: Round the sides to multiples of this; downwards where they would pass a limit.
        rounding: "nearest" (ties to even), "half_up", "down" or "up". It acts on a product of floats, as in
            other libraries, so "down" may leave a side one pixel short of its limit.
        antialias: As in `resize`.

    >>> F.resize_to_fit(np.zeros((375, 500, 3), np.uint8), 448, multiple=14).shape
    (336, 448, 3)
    """
    frame = _check_frame(size)
    side = math.inf if shorter is None else checks.count("shorter", shorter)
    area = math.inf if max_pixels is None else checks.count("max_pixels", max_pixels)
    if checks.flag("cover", cover) and size is None:
        raise ValueError("cover=True needs a size to cover")
    most = math.inf if checks.flag("enlarge", enlarge) else 1
    checks.number("scale", checks.positive("scale", scale), high=_MOST_SCALE)
    step, whole = checks.count("multiple", multiple), _check_rounding(rounding)
    kernel = check_filter(interpolation, antialias)

    def lower(image: Image) -> list[Step]:
        old = height, width = image_size(image.shape)
        ratios = [limit / length for limit, length in zip(frame, old, strict=True) if limit < math.inf]
        framed = (max if cover else min)(ratios, default=math.inf)
        factor = min(framed, side / min(old), math.sqrt(area / (height * width)), most)
        factor = scale * (factor if factor < math.inf else 1)
        new = [max(whole(length * factor / step), 1) * step for length in old]
        too_many = math.prod(new) > area
        for k in range(2):
            rounded_up = new[k] > max(old[k] * factor, step)
            if rounded_up and scale <= 1 and (too_many or (new[k] > frame[k] and not cover)):
                new[k] -= step
        return [] if tuple(new) == old else [Window.resize(0, 0, old, (new[0], new[1]), kernel)]

    return image_stage(lower, geometric=True, keeps_pil=True)(image, key=key)


@transform
def letterbox(
    image: Array,
    size: Size,
    interpolation: Inter = Inter.BILINEAR,
    *,
    position: str = "center",
    enlarge: bool = True,
    rounding: str = "nearest",
    antialias: bool = False,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    key: KeyLike = None,
) -> Array:
    """`resize_to_fit`, and pad to the same size, in one pass.

    Args:
        size: (height, width), or one int for a square.
        position: Where the image goes, as in `pad_if_smaller`.
        fill_value: What the padding holds: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.letterbox(np.uint8([[1, 1]]), 4, fill_value=9)[:, 0]
    array([9, 1, 1, 9], dtype=uint8)
    """
    canvas, halves, whole = checks.size("size", size), _check_position(position), _check_rounding(rounding)
    most = math.inf if checks.flag("enlarge", enlarge) else 1
    placing = check_placing(canvas, interpolation, antialias, fill_value, mask_fill)

    def fitted(image: Image) -> tuple[int, int]:
        old = image_size(image.shape)
        factor = min(factor_to_fit(old, canvas), most)
        height, width = (min(max(whole(old[k] * factor), 1), canvas[k]) for k in range(2))
        return height, width

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        return _corner(fitted(image), canvas, halves, key)

    def lower(image: Image, **drawn: Drawn) -> list[Step]:
        new = fitted(image)
        corner = drawn or _corner(new, canvas, halves, None)
        return [placing(image, new, corner["top"], corner["left"], new)]

    return image_stage(lower, None if halves else draw, geometric=True, keeps_pil=True, one_size=not halves)(
        image, key=key
    )


@transform
def scale_jitter(
    image: Array,
    size: Size,
    scale: Sequence[float] = (0.1, 2.0),
    interpolation: Inter = Inter.BILINEAR,
    *,
    position: str = "top_left",
    rounding: str = "nearest",
    antialias: bool = False,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    key: KeyLike,
) -> Array:
    """Large-scale jitter (Ghiasi et al., 2021): `letterbox` at a drawn scale, in one pass.

    A side that is then too long is cropped at a uniformly drawn place, and the rest of it is never computed.

    Args:
        scale: The range of the factor, drawn uniformly. At 1 the image just fits in `size`.

    >>> F.scale_jitter(np.zeros((375, 500, 3), np.uint8), 256, key=0).shape
    (256, 256, 3)
    """
    canvas, halves, whole = checks.size("size", size), _check_position(position), _check_rounding(rounding)
    low, high = checks.interval("scale", scale, 1 / _MOST_SCALE, _MOST_SCALE)
    scales = (low + (high - low) * draws.quantiles()).astype(np.float32)
    placing = check_placing(canvas, interpolation, antialias, fill_value, mask_fill)

    def scaled(image: Image, zoom: Drawn) -> Pair:
        old = image_size(image.shape)
        sides = (zoom * np.float32(length * factor_to_fit(old, canvas)) for length in old)
        height, width = (draws.clip(draws.to_int(whole(_plain(side))), 1, checks.INT32_MAX) for side in sides)
        return height, width

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        height, width = new = scaled(image, draws.pick(draws.words(key, 1)[0], scales))
        return {"height": height, "width": width, **_corner(new, canvas, halves, key)}

    def lower(image: Image, height: Drawn, width: Drawn, top: Drawn, left: Drawn) -> list[Step]:
        return [placing(image, (height, width), top, left, scaled(image, scales[0]))]

    return image_stage(lower, draw, geometric=True, keeps_pil=True, one_size=True)(image, key=key)


@transform
def pad_if_smaller(
    image: Array,
    size: Size | None = None,
    *,
    multiple: Size = 1,
    position: str = "center",
    fill_value: FillValue = 0,
    padding_mode: Border = Border.CONSTANT,
    mask_fill: float = 0,
    key: KeyLike = None,
) -> Array:
    """Pad, as `pad` does, each side that is shorter than `size` or no multiple of `multiple`.

    Args:
        size: (height, width), or one int for both.
        multiple: Likewise.
        position: Where the image goes: "center" (with an odd pixel of padding at the bottom or right),
            "top_left", "top_right", "bottom_left", "bottom_right" or "random".

    >>> F.pad_if_smaller(np.array([[1, 2, 3]]), 2, position="top_left")
    array([[1, 2, 3],
           [0, 0, 0]])
    """
    least, steps = checks.size("size", 1 if size is None else size), checks.size("multiple", multiple)
    halves, border = _check_position(position), check_border(fill_value, padding_mode, mask_fill)

    def padded(old: tuple[int, int]) -> tuple[int, int]:
        height, width = (-(-max(old[k], least[k]) // steps[k]) * steps[k] for k in range(2))
        return height, width

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        return _corner(old := image_size(image.shape), padded(old), halves, key)

    def lower(image: Image, **drawn: Drawn) -> Iterator[Step]:
        new = padded(old := image_size(image.shape))
        corner = drawn or _corner(old, new, halves, None)
        top, left, rows, columns = corner["top"], corner["left"], new[0] - old[0], new[1] - old[1]
        if halves or (draws.is_number(top) and image.is_on_host):
            yield from border(image, (left, top, columns - left, rows - top))
        elif rows or columns:  # A padding is a shape, so a stack cannot draw it, and JAX would compile each.
            yield from border(image, (columns, rows, columns, rows))
            yield Window.crop(rows - top, columns - left, new)

    return image_stage(lower, None if halves else draw, geometric=True, keeps_pil=True, one_size=not halves)(
        image, key=key
    )


def factor_to_fit(old: tuple[int, int], frame: Sequence[float]) -> float:
    return min(frame[0] / old[0], frame[1] / old[1])


def check_placing(
    canvas: tuple[int, int], interpolation: Inter, antialias: bool, fill_value: FillValue, mask_fill: float
) -> Placing:
    kernel = check_filter(interpolation, antialias)
    fill, mask_fill = check_fill("fill_value", fill_value), checks.number("mask_fill", mask_fill)

    def step(image: Image, resized: Pair, top: Drawn, left: Drawn, least: tuple[int, int]) -> Step:
        old = image_size(image.shape)
        return Placement(old, resized, top, left, canvas, least, kernel, fill_for(image, fill), mask_fill)

    return step


def _corner(
    inner: Pair, canvas: tuple[int, int], halves: tuple[int, int] | None, key: Key | None
) -> dict[str, Drawn]:
    """Where an image lies on the canvas. Along a side that is too long for it, that is always drawn."""
    corner = {}
    for k, name in enumerate(("top", "left")):
        room = canvas[k] - inner[k]
        drawn = 0 if key is None else draws.below(draws.words(key)[k], abs(room) + 1)
        corner[name] = draws.where(room < 0, -drawn, room * halves[k] // 2 if halves else drawn)
    return corner


def _plain(value: Drawn) -> Drawn:
    return float(value) if isinstance(value, np.generic) else value


def _check_frame(size: int | Sequence[int | None] | None) -> tuple[float, ...]:
    sides = checks.one_or_more(
        "size", size, lambda name, n: math.inf if n is None else checks.count(name, n), (2,)
    )
    return sides * (2 // len(sides))


def _check_position(position: str) -> tuple[int, int] | None:
    return _POSITIONS[checks.option("position", position, _POSITIONS)]


def _check_rounding(rounding: str) -> Callable[[Drawn], Drawn]:
    return _ROUNDINGS[checks.option("rounding", rounding, _ROUNDINGS)]
