"""Convert, filter and map back boxes and points."""

from collections.abc import Sequence

from ...functional.stages import Stage
from ...functional.vision import (
    boxes,
)
from ..base import Transform


class DropInvalidBoxes(Transform, function=boxes.drop_invalid_boxes):
    min_size: float = 0.0
    keep: Sequence[str] = ()

    def _prepare(self) -> Stage:
        return boxes.prepare_drop_invalid_boxes(self.min_size, self.keep)
