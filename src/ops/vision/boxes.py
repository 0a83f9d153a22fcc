"""Drop the boxes and points that are lost."""

from collections.abc import Sequence
from dataclasses import field

from ...functional.vision import boxes
from ..base import Transform

__all__ = ["DropInvalidBoxes", "DropInvalidKeypoints"]


class DropInvalidBoxes(Transform, function=boxes.drop_invalid_boxes):
    min_size: float = 0.0
    keep: Sequence[str] = ()
    min_area: float = field(default=0.0, kw_only=True)
    inclusive: bool = field(default=False, kw_only=True)
    required: bool = field(default=True, kw_only=True)


class DropInvalidKeypoints(Transform, function=boxes.drop_invalid_keypoints):
    along: Sequence[str] = ()
    required: bool = field(default=True, kw_only=True)
