"""MindSpore's transforms of an image and its boxes, on top of named targets.

Their boxes are (N, 4 or more): x, y, width, height, and further columns that ride along.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

from ..._core.arrays import Array, as_array, namespace, take
from ..._core.checks import Size
from ..._core.coordinates import clip_boxes
from ..._core.enums import Border, Inter
from ..._core.geometry import image_size
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..stages import ArrayStage, Sample, Stage, stage_of, transform
from ..stages.base import Values, joining, quietly
from ..stages.layouts import Turned
from ..stages.targets import as_coordinates
from .boxes import convert_boxes, rows_where
from .cropping import random_crop
from .fills import FillValue
from .flipping import random_horizontal_flip, random_vertical_flip
from .resizing import (
    DEFAULT_RATIO,
    DEFAULT_SCALE,
    random_resize,
    random_resized_crop,
    resize,
)

__all__ = [
    "random_crop_with_bbox",
    "random_horizontal_flip_with_bbox",
    "random_resize_with_bbox",
    "random_resized_crop_with_bbox",
    "random_vertical_flip_with_bbox",
    "resize_with_bbox",
]

Pair: TypeAlias = tuple[Array, Array]

_TOUCHING = 1e-3  # Pixels by which rounding may push a box that touches a crop out of it.


@transform
def resize_with_bbox(
    image: Array, boxes: Array, size: Size, interpolation: Inter = Inter.BILINEAR, *, key: KeyLike = None
) -> Pair:
    """`resize` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.resize_with_bbox(np.zeros((10, 20)), [[2, 4, 6, 2, 7]], 5)[1]
    array([[1., 2., 3., 1., 7.]], dtype=float32)
    """
    return WithBBox(stage_of(resize, size=size, interpolation=interpolation)).pair(image, boxes, key)


@transform
def random_resize_with_bbox(image: Array, boxes: Array, size: Size, *, key: KeyLike) -> Pair:
    """`random_resize` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.random_resize_with_bbox(np.zeros((10, 20)), [[2, 4, 6, 2]], 5, key=0)[1]
    array([[1., 2., 3., 1.]], dtype=float32)
    """
    return WithBBox(stage_of(random_resize, size=size)).pair(image, boxes, key)


@transform
def random_horizontal_flip_with_bbox(
    image: Array, boxes: Array, prob: Varying = 0.5, *, key: KeyLike
) -> Pair:
    """`random_horizontal_flip` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.random_horizontal_flip_with_bbox(np.zeros((10, 10)), [[1, 2, 3, 4]], 1.0, key=0)[1]
    array([[6., 2., 3., 4.]], dtype=float32)
    """
    return WithBBox(stage_of(random_horizontal_flip, prob=prob)).pair(image, boxes, key)


@transform
def random_vertical_flip_with_bbox(image: Array, boxes: Array, prob: Varying = 0.5, *, key: KeyLike) -> Pair:
    """`random_vertical_flip` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.random_vertical_flip_with_bbox(np.zeros((10, 10)), [[1, 2, 3, 4]], 1.0, key=0)[1]
    array([[1., 4., 3., 4.]], dtype=float32)
    """
    return WithBBox(stage_of(random_vertical_flip, prob=prob)).pair(image, boxes, key)


@transform
def random_crop_with_bbox(
    image: Array,
    boxes: Array,
    size: Size,
    padding: int | Sequence[int] | None = None,
    pad_if_needed: bool = False,
    fill_value: FillValue = 0,
    padding_mode: Border = Border.CONSTANT,
    *,
    key: KeyLike,
) -> Pair:
    """`random_crop` an image and its boxes, whose rows begin with x, y, width and height.

    Boxes are clipped, and those wholly outside are dropped, so it cannot run under `jit`.

    >>> F.random_crop_with_bbox(np.zeros((10, 10)), [[0, 0, 10, 10]], 4, key=0)[1]
    array([[0., 0., 4., 4.]], dtype=float32)
    """
    crop = stage_of(
        random_crop,
        size=size,
        padding=padding,
        pad_if_needed=pad_if_needed,
        fill_value=fill_value,
        padding_mode=padding_mode,
    )
    return WithBBox(crop, crops=True).pair(image, boxes, key)


@transform
def random_resized_crop_with_bbox(
    image: Array,
    boxes: Array,
    size: Size,
    scale: Sequence[float] = DEFAULT_SCALE,
    ratio: Sequence[float] = DEFAULT_RATIO,
    interpolation: Inter = Inter.BILINEAR,
    max_attempts: int = 10,
    *,
    key: KeyLike,
) -> Pair:
    """`random_resized_crop` an image and its boxes, whose rows begin with x, y, width and height.

    Boxes are clipped, and those wholly outside are dropped, so it cannot run under `jit`.

    >>> F.random_resized_crop_with_bbox(np.zeros((10, 10)), [[0, 0, 10, 10]], 4, key=0)[1]
    array([[0., 0., 4., 4.]], dtype=float32)
    """
    crop = stage_of(
        random_resized_crop,
        size=size,
        scale=scale,
        ratio=ratio,
        interpolation=interpolation,
        max_attempts=max_attempts,
    )
    return WithBBox(crop, crops=True).pair(image, boxes, key)


class PairStage(ArrayStage):
    """A stage on an image and MindSpore's boxes."""

    takes_boxes = True

    def with_channels_first(self) -> Stage:
        return Turned(self)

    def pair(self, image: Array, boxes: Array, key: KeyLike = None) -> Pair:
        result: Pair = self(image, boxes, key=key)
        return result

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.names:
            raise TypeError(
                "this op takes (image, boxes) by position, with boxes as x, y, width, height. For named "
                "targets use the plain geometric ops, which move boxes too"
            )
        return super().run(sample, key)

    def unpack(self, inputs: Values, batch_axes: int) -> Pair:
        if len(inputs) != 2:
            raise TypeError(f"this transform takes an image and its boxes, got {len(inputs)} input(s)")
        boxes = as_array(inputs[1])
        boxes = as_coordinates("boxes", boxes, max((4, *boxes.shape[batch_axes:][-1:])), batch_axes)
        if boxes.ndim != 2 + batch_axes:
            raise ValueError(
                f"the boxes of an image must have shape (N, 4 or more), got {tuple(boxes.shape)}"
            )
        return as_array(inputs[0]), boxes


class WithBBox(PairStage):
    """Moves the boxes' corners as points, which are not clipped: only those `crops` do that."""

    def __init__(self, stage: Stage, *, crops: bool = False) -> None:
        self._stage = stage
        self._crops, self.vectorised = crops, not crops
        self.random = stage.random

    @quietly
    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        image, boxes = self.unpack(inputs, batch_axes)
        corners = namespace(boxes).stack([boxes[..., :2], boxes[..., :2] + boxes[..., 2:4]], axis=-2)
        moved = self._stage.run(Sample((image, corners), batch_axes, ("image", "keypoints")), key).targets
        boxes = joining(boxes, moved["keypoints"])  # A traced draw has taken the corners with it.
        xp = namespace(boxes)
        first, second = moved["keypoints"][..., 0, :], moved["keypoints"][..., 1, :]
        placed, rest = (
            xp.concat([xp.minimum(first, second), xp.maximum(first, second)], axis=-1),
            boxes[..., 4:],
        )
        if self._crops:
            clipped = clip_boxes(placed, image_size(moved["image"].shape))
            overlaps = (clipped[:, :2] <= placed[:, 2:] + _TOUCHING) & (
                clipped[:, 2:] >= placed[:, :2] - _TOUCHING
            )
            rows = rows_where(xp.all(overlaps, axis=-1))
            placed, rest = take(clipped, rows, 0), take(rest, rows, 0)
        return moved["image"], xp.concat([convert_boxes(placed, "xyxy", "xywh"), rest], axis=-1)
