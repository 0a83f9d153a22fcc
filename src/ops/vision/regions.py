"""Transform the inside of an image's boxes."""

from collections.abc import Callable
from typing import Any

from ...functional.vision import (
    regions,
)
from ..base import Transform

__all__ = ["BoundingBoxAugment"]


class BoundingBoxAugment(Transform, function=regions.bounding_box_augment):
    transform: Callable[..., Any]
    ratio: float = 0.3
