"""Convert, filter and map back boxes and points."""

from collections.abc import Sequence

from ...functional.vision import (
    boxes,
)
from ..base import Transform

__all__ = ["DropInvalidBoxes"]


class DropInvalidBoxes(Transform, function=boxes.drop_invalid_boxes):
    min_size: float = 0.0
    keep: Sequence[str] = ()
