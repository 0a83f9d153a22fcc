"""MindSpore's transforms of an image and its boxes, on top of named targets.

Their boxes are (N, 4 or more): x, y, width, height, and further columns that ride along.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

from ..._core.arrays import Array, as_array, is_traced, namespace, take, upload
from ..._core.checks import Size
from ..._core.coordinates import clip_boxes
from ..._core.enums import Border, Inter
from ..._core.geometry import image_size
from ..._core.keys import KeyLike
from ..stages import Stage
from ..stages.base import Values
from ..stages.targets import Targets, as_coordinates
from .boxes import convert_boxes, rows_where
from .cropping import prepare_random_crop
from .fills import FillValue
from .flipping import prepare_random_flip
from .resizing import (
    DEFAULT_RATIO,
    DEFAULT_SCALE,
    prepare_random_resize,
    prepare_random_resized_crop,
    prepare_resize,
)

Pair: TypeAlias = tuple[Array, Array]

_TOUCHING = 1e-3  # Pixels by which rounding may push a box that touches a crop out of it.


def resize_with_bbox(image: Array, boxes: Array, size: Size, interpolation: Inter = Inter.BILINEAR) -> Pair:
    """`resize` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.resize_with_bbox(np.zeros((10, 20)), [[2, 4, 6, 2, 7]], 5)[1]
    array([[1., 2., 3., 1., 7.]], dtype=float32)
    """
    return WithBBox(prepare_resize(size, interpolation)).pair(image, boxes)


def random_resize_with_bbox(image: Array, boxes: Array, size: Size, *, key: KeyLike) -> Pair:
    """`random_resize` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.random_resize_with_bbox(np.zeros((10, 20)), [[2, 4, 6, 2]], 5, key=0)[1]
    array([[1., 2., 3., 1.]], dtype=float32)
    """
    return WithBBox(prepare_random_resize(size)).pair(image, boxes, key)


def random_horizontal_flip_with_bbox(image: Array, boxes: Array, prob: float = 0.5, *, key: KeyLike) -> Pair:
    """`random_horizontal_flip` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.random_horizontal_flip_with_bbox(np.zeros((10, 10)), [[1, 2, 3, 4]], 1.0, key=0)[1]
    array([[6., 2., 3., 4.]], dtype=float32)
    """
    return WithBBox(prepare_random_flip(prob, vertical=False)).pair(image, boxes, key)


def random_vertical_flip_with_bbox(image: Array, boxes: Array, prob: float = 0.5, *, key: KeyLike) -> Pair:
    """`random_vertical_flip` an image and its boxes, whose rows begin with x, y, width and height.

    >>> F.random_vertical_flip_with_bbox(np.zeros((10, 10)), [[1, 2, 3, 4]], 1.0, key=0)[1]
    array([[1., 4., 3., 4.]], dtype=float32)
    """
    return WithBBox(prepare_random_flip(prob, vertical=True)).pair(image, boxes, key)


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
    crop = prepare_random_crop(size, padding, pad_if_needed, fill_value, padding_mode)
    return WithBBox(crop, crops=True).pair(image, boxes, key)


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
    crop = prepare_random_resized_crop(size, scale, ratio, interpolation, max_attempts)
    return WithBBox(crop, crops=True).pair(image, boxes, key)


class PairStage(Stage):
    """A stage on an image and MindSpore's boxes."""

    takes_boxes = True

    def pair(self, image: Array, boxes: Array, key: KeyLike = None) -> Pair:
        image, boxes = self(image, boxes, key=key)
        return image, boxes

    def named(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        raise TypeError(
            "this op takes (image, boxes) by position, with boxes as x, y, width, height. For named targets "
            "use the plain geometric ops, which move boxes too"
        )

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
        self._crops = crops
        self.random = stage.random

    def one(self, inputs: Values, key: Any) -> Values:
        return self._run(inputs, key, 0)

    def stacked(self, inputs: Values, keys: Any) -> Values:
        return self.each(inputs, keys) if self._crops else self._run(inputs, keys, 1)

    def _run(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        image, boxes = self.unpack(inputs, batch_axes)
        if key and is_traced(key.high):
            boxes = upload(boxes, key.high)
        xp = namespace(boxes)
        corners = xp.stack([boxes[..., :2], boxes[..., :2] + boxes[..., 2:4]], axis=-2)
        moved = self._stage.named({"image": image, "keypoints": corners}, key, batch_axes)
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
