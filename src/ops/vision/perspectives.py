"""Show an image as if from another viewpoint."""

from dataclasses import field

from ..._core.enums import Inter
from ...functional.stages import Stage
from ...functional.vision import (
    perspectives,
)
from ...functional.vision.fills import FillValue
from ...functional.vision.perspectives import Corners
from ..base import RandomTransform, Transform


class Perspective(Transform, function=perspectives.perspective):
    start_points: Corners
    end_points: Corners
    interpolation: Inter = Inter.BILINEAR
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return perspectives.prepare_perspective(
            self.start_points, self.end_points, self.interpolation, self.fill_value, self.mask_fill
        )


class RandomPerspective(RandomTransform, function=perspectives.random_perspective):
    distortion_scale: float = 0.5
    prob: float = 0.5
    interpolation: Inter = Inter.BICUBIC
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)

    def _prepare(self) -> Stage:
        return perspectives.prepare_random_perspective(
            self.distortion_scale, self.prob, self.interpolation, self.fill_value, self.mask_fill
        )
