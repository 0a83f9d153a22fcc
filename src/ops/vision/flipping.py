"""Mirror images."""

from ...functional.stages import Stage
from ...functional.vision import flipping
from ..base import RandomTransform, Transform


class HorizontalFlip(Transform, function=flipping.horizontal_flip):
    def _prepare(self) -> Stage:
        return flipping.prepare_flip(vertical=False)


class VerticalFlip(Transform, function=flipping.vertical_flip):
    def _prepare(self) -> Stage:
        return flipping.prepare_flip(vertical=True)


class RandomHorizontalFlip(RandomTransform, function=flipping.random_horizontal_flip):
    prob: float = 0.5

    def _prepare(self) -> Stage:
        return flipping.prepare_random_flip(self.prob, vertical=False)


class RandomVerticalFlip(RandomTransform, function=flipping.random_vertical_flip):
    prob: float = 0.5

    def _prepare(self) -> Stage:
        return flipping.prepare_random_flip(self.prob, vertical=True)
