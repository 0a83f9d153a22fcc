"""Mirror images."""

from ..._core.varying import Varying
from ...functional.vision import flipping
from ..base import Transform

__all__ = ["HorizontalFlip", "RandomHorizontalFlip", "RandomVerticalFlip", "VerticalFlip"]


class HorizontalFlip(Transform, function=flipping.horizontal_flip):
    pass


class VerticalFlip(Transform, function=flipping.vertical_flip):
    pass


class RandomHorizontalFlip(Transform, function=flipping.random_horizontal_flip):
    prob: Varying = 0.5


class RandomVerticalFlip(Transform, function=flipping.random_vertical_flip):
    prob: Varying = 0.5
