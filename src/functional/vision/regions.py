"""Transform the inside of an image's boxes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array, as_array, is_traced, to_host
from ..._core.geometry import image_size
from ..._core.keys import Key, KeyLike
from ..primitives.paste import paste
from ..stages import Sample, Stage, transform
from ..stages.action import Action
from ..stages.base import Values
from ..stages.callables import as_stage
from ..stages.plan import Plan
from .resizing import resize
from .with_bbox import Pair, PairStage

__all__ = ["bounding_box_augment"]


@transform
def bounding_box_augment(
    image: Array, boxes: Array, transform: Callable[..., Any], ratio: float = 0.3, *, key: KeyLike
) -> Pair:
    """Transform the inside of each box in turn, with probability `ratio`. It cannot run under `jit`.

    Args:
        boxes: Rows that begin with x, y, width and height, which are rounded down. They come back unchanged.
        transform: An op or a function. A result of another size is resized bilinearly to fit the box.

    >>> F.bounding_box_augment(np.array([[1, 2, 3]]), [[1, 0, 2, 1]], ops.HorizontalFlip(), 1.0, key=0)[0]
    array([[1, 3, 2]])
    """
    stage = _InsideBoxes(as_stage("transform", transform), checks.probability("ratio", ratio))
    return stage.pair(image, boxes, key)


def _draw_boxes(rows: Array, key: Key, ratio: float) -> dict[str, list[int]]:
    tosses = draws.coin(key, ratio, np.arange(len(rows), dtype=np.uint32))
    return {"boxes": np.flatnonzero(np.broadcast_to(tosses, len(rows))).tolist()}


class _InsideBoxes(PairStage):
    random, vectorised = True, False

    def __init__(self, stage: Stage, ratio: float) -> None:
        self._stage, self.borrows = stage, stage.borrows
        self._choose = Action(lambda rows, boxes: boxes, _draw_boxes, {"ratio": ratio})

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        image, boxes = self.unpack(inputs, 0)
        if is_traced(boxes) or key.is_traced:
            raise TypeError("the regions of BoundingBoxAugment vary in size, so it cannot run under jit")
        rows = to_host(boxes)[:, :4]
        if not np.isfinite(rows).all():
            raise ValueError("boxes must be finite")
        image = Plan(image).result()  # A checked copy, which `paste` may write to.
        height, width = image_size(image.shape)
        for i in self._choose(rows, key):
            x, y, across, down = map(int, rows[i].tolist())
            top, left = max(y, 0), max(x, 0)
            box = min(y + down, height) - top, min(x + across, width) - left
            if min(box) > 0:
                place = slice(top, top + box[0]), slice(left, left + box[1])
                region = image[place] if image.ndim == 2 else image[..., *place, :]
                image = paste(
                    image, self._repaint(region, key.fold_in(i) if self._stage.random else None), top, left
                )
        return image, boxes

    def _repaint(self, region: Array, key: Key | None) -> Array:
        results = self._stage.run(Sample((region,)), key).values
        patch = as_array(results[0])
        if patch.shape != region.shape:
            patch = resize(patch, image_size(region.shape))
        if len(results) > 1 or (patch.shape, patch.dtype) != (region.shape, region.dtype):
            raise ValueError(
                f"transform must give one image with the dtype and channels of its input, but {region.dtype} "
                f"{tuple(region.shape)} became {patch.dtype} {tuple(patch.shape)}"
            )
        return patch
