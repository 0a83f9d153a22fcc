"""Show an image as if from another viewpoint."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.enums import Inter
from ..._core.geometry import image_size
from ..._core.homography import Homography, Point, turns_at_corners
from ..._core.keys import Key, KeyLike
from ..._core.notes import note
from ..containers import prepare_sometimes
from ..stages import Image, ImageStage, Stage, Step
from .fills import FillValue
from .warps import Brush

Corners: TypeAlias = Sequence[Sequence[float]]

_INWARDS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


def perspective(
    image: Array,
    start_points: Corners,
    end_points: Corners,
    interpolation: Inter = Inter.BILINEAR,
    *,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
) -> Array:
    """Apply the perspective that carries four points to four others.

    Args:
        start_points: Four (x, y), with pixel centres at whole numbers. No three may lie on a line.
        end_points: Likewise.
        interpolation: See `Inter`.
        fill_value: What lies outside the image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    >>> F.perspective(np.array([[1, 2], [3, 4]]), square, square[1:] + square[:1])
    array([[3, 1],
           [4, 2]])
    """
    return prepare_perspective(start_points, end_points, interpolation, fill_value, mask_fill)(image)


def prepare_perspective(
    start_points: Corners, end_points: Corners, interpolation: Inter, fill_value: FillValue, mask_fill: float
) -> Stage:
    forward = Homography.between(_corners("start_points", start_points), _corners("end_points", end_points))
    brush = Brush.checked("interpolation", interpolation, fill_value, mask_fill)
    return ImageStage.of(lambda image, key: [brush.warp(image, forward)], geometric=True, keeps_pil=True)


def random_perspective(
    image: Array,
    distortion_scale: float = 0.5,
    prob: float = 0.5,
    interpolation: Inter = Inter.BICUBIC,
    *,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    key: KeyLike,
) -> Array:
    """With probability `prob`, apply a `perspective` that moves each corner inwards by a random amount.

    A rare draw that would fold the picture over leaves it as it is.

    Args:
        distortion_scale: From 0 to 1: how far a corner may move, as a share of half the width or height.

    >>> F.random_perspective(np.zeros((32, 32, 3), np.uint8), key=0).shape
    (32, 32, 3)
    """
    stage = prepare_random_perspective(distortion_scale, prob, interpolation, fill_value, mask_fill)
    return stage(image, key=key)


def prepare_random_perspective(
    distortion_scale: float, prob: float, interpolation: Inter, fill_value: FillValue, mask_fill: float
) -> Stage:
    reach = checks.probability("distortion_scale", distortion_scale) / 2
    brush = Brush.checked("interpolation", interpolation, fill_value, mask_fill)

    def lower(image: Image, key: Key) -> list[Step]:
        height, width = image_size(image.shape)
        if min(height, width) == 1:
            return []
        start = [(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)]
        drawn = []
        for slot, ((x, y), (right, down)) in enumerate(zip(start, _INWARDS, strict=True), start=1):
            for_x, for_y = draws.words(key, slot)
            x_step, y_step = (
                draws.below(for_x, int(reach * width) + 1),
                draws.below(for_y, int(reach * height) + 1),
            )
            drawn.append((x + right * x_step, y + down * y_step))
        first, second, third, fourth = (turn > 0 for turn in turns_at_corners(drawn))
        convex = first & second & third & fourth
        end = [
            (
                draws.widened(draws.where(convex, new[0], old[0])),
                draws.widened(draws.where(convex, new[1], old[1])),
            )
            for old, new in zip(start, drawn, strict=True)
        ]
        note("RandomPerspective", start_points=start, end_points=end)
        return [brush.warp(image, Homography.between(start, end))]

    traits = {"geometric": True, "keeps_pil": True, "one_size": True}
    warping, copying = (
        ImageStage.of(lower, random=True, **traits),
        ImageStage.of(lambda image, key: [], **traits),
    )
    return prepare_sometimes("RandomPerspective", checks.probability("prob", prob), warping, copying)


def _corners(name: str, value: Any) -> Sequence[Point]:
    rows = value.tolist() if hasattr(value, "tolist") else value
    pairs = checks.sequence(name, rows, lambda n, point: checks.sequence(n, point, checks.number, (2,)), (4,))
    corners = [(x, y) for x, y in pairs]
    turns = [abs(turn) for turn in turns_at_corners(corners)]
    if not all(turn > 1e-12 * max(1, *turns) for turn in turns):  # Any flatter, and rounding decides.
        raise ValueError(f"{name} must not have three points on one line, got {corners}")
    return corners
