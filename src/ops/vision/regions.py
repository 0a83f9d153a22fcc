"""Transform the inside of an image's boxes."""

from collections.abc import Callable
from typing import Any

from ..._core.keys import Key
from ...functional.stages import Stage
from ...functional.vision import (
    regions,
)
from ..base import RandomTransform, key_from_members


class BoundingBoxAugment(RandomTransform, function=regions.bounding_box_augment):
    transform: Callable[..., Any]
    ratio: float = 0.3

    def _prepare(self) -> Stage:
        return regions.prepare_bounding_box_augment(self.transform, self.ratio)

    def _seed_key(self) -> Key | None:
        return super()._seed_key() or key_from_members([self.transform])
