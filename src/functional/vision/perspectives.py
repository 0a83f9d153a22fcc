"""Show an image as if from another viewpoint."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from ..._core import checks, draws, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import Border, Inter
from ..._core.geometry import image_size
from ..._core.homography import Homography, Point, turns_at_corners
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying
from ..containers import sometimes
from ..stages import Image, Step, image_stage, transform
from .fills import FillValue
from .warps import WarpOptions

__all__ = ["perspective", "random_perspective"]

Corners: TypeAlias = Sequence[Sequence[float]]

_MOST_INWARDS = 0.32
_INWARDS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


@transform
def perspective(
    image: Array,
    start_points: Corners,
    end_points: Corners,
    interpolation: Inter = Inter.BILINEAR,
    *,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    key: KeyLike = None,
) -> Array:
    """Apply the perspective that carries four points to four others.

    Args:
        start_points: Four (x, y), with pixel centres at whole numbers. No three may lie on a line.
        end_points: Likewise.
        interpolation: See `Inter`.
        fill_value: What lies outside the image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.
        padding_mode: What lies outside the image, if not the fill. Mirrored objects get no boxes.

    >>> square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    >>> F.perspective(np.array([[1, 2], [3, 4]]), square, square[1:] + square[:1])
    array([[3, 1],
           [4, 2]])
    """
    forward = Homography.between(
        _check_corners("start_points", start_points), _check_corners("end_points", end_points)
    )
    options = WarpOptions.checked("interpolation", interpolation, fill_value, mask_fill, padding_mode)
    return image_stage(lambda image: [options.warp(image, forward)], geometric=True, keeps_pil=True)(
        image, key=key
    )


@transform
def random_perspective(
    image: Array,
    distortion_scale: Varying = 0.5,
    prob: Varying = 0.5,
    interpolation: Inter = Inter.BICUBIC,
    *,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """With probability `prob`, apply a `perspective` that moves each corner inwards by a random amount.

    A rare draw that would fold the picture over leaves it as it is.

    Args:
        distortion_scale: From 0 to 1: how far a corner may move, as a share of half the width or height.
        convention: "albumentations" stretches the drawn quadrangle over the frame and beyond, rather than
            the reverse. Its corners lie inwards by normal shares of the sides, with `distortion_scale` as
            their deviation, modulo 0.32.

    >>> F.random_perspective(np.zeros((32, 32, 3), np.uint8), key=0).shape
    (32, 32, 3)
    """
    scale = varying.probability("distortion_scale", distortion_scale)
    options = WarpOptions.checked("interpolation", interpolation, fill_value, mask_fill, padding_mode)

    def lower(image: Image, _corners: tuple[Sequence[Point], Sequence[Point]] | None) -> list[Step]:
        return [options.warp(image, Homography.between(*_corners))] if _corners else []

    traits: dict[str, Any] = {"geometric": True, "keeps_pil": True, "one_size": True}
    draw = _draw_view if checks.option("convention", convention, (None, "albumentations")) else _draw_corners
    warping = image_stage(lower, draw, distortion_scale=scale, **traits)
    copying = image_stage(lambda image: [], **traits)
    return sometimes(varying.probability("prob", prob), warping, copying)(image, key=key)


def _draw_corners(image: Image, key: Key, distortion_scale: Drawn) -> dict[str, Drawn]:
    height, width = image_size(image.shape)
    if min(height, width) == 1:
        return {"_corners": None}
    start = [(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)]
    reach = [draws.to_int(distortion_scale / 2 * side) + 1 for side in (width, height)]
    drawn = []
    for slot, ((x, y), (right, down)) in enumerate(zip(start, _INWARDS, strict=True), start=1):
        x_step, y_step = map(draws.below, draws.words(key, slot), reach)
        drawn.append((x + right * x_step, y + down * y_step))
    first, second, third, fourth = (turn > 0 for turn in turns_at_corners(drawn))
    convex = first & second & third & fourth
    end = [
        tuple(draws.widened(draws.where(convex, *pair)) for pair in zip(new, old, strict=True))
        for new, old in zip(drawn, start, strict=True)
    ]
    return {"start_points": start, "end_points": end, "_corners": (start, end)}


def _draw_view(image: Image, key: Key, distortion_scale: Drawn) -> dict[str, Drawn]:
    height, width = image_size(image.shape)
    normals = (draws.normal(*draws.words(key, slot), draws.widened) for slot in range(1, 9))
    shares = [abs(value * distortion_scale) % _MOST_INWARDS for value in normals]
    start = [
        (width * ((right < 0) + right * x), height * ((down < 0) + down * y))
        for (right, down), x, y in zip(_INWARDS, shares[::2], shares[1::2], strict=True)
    ]
    top, right, bottom, left = (
        ((p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2) ** 0.5
        for p, q in zip(start, start[1:] + start[:1], strict=True)
    )
    wide, tall = (
        side * side / draws.clip(draws.where(one > other, one, other) // 1, 2)
        for side, one, other in ((width, top, bottom), (height, left, right))
    )
    end = [(0, 0), (wide, 0), (wide, tall), (0, tall)]
    return {"start_points": start, "end_points": end, "_corners": (start, end)}


def _check_corners(name: str, value: Any) -> Sequence[Point]:
    rows = value.tolist() if hasattr(value, "tolist") else value
    pairs = checks.sequence(name, rows, lambda n, point: checks.sequence(n, point, checks.number, (2,)), (4,))
    corners = [(x, y) for x, y in pairs]
    turns = [abs(turn) for turn in turns_at_corners(corners)]
    if not all(turn > 1e-12 * max(1, *turns) for turn in turns):  # Any flatter, and rounding decides.
        raise ValueError(f"{name} must not have three points on one line, got {corners}")
    return corners
