"""Images that come and go as (..., C, H, W), for stages that read them as (..., H, W, C)."""

from collections.abc import Sequence
from typing import Any

from ..._core.arrays import contiguous, namespace
from .base import Stage
from .columns import holds_objects
from .sample import Sample


class Turned(Stage):
    """Shows a stage its images and masks with their channels last."""

    def __init__(self, stage: Stage) -> None:
        self._inner = stage
        self.random, self.calls_user_code, self.kinds = stage.random, stage.calls_user_code, stage.kinds
        self.borrows, self.remembers, self.takes_boxes = stage.borrows, stage.remembers, stage.takes_boxes

    def run(self, sample: Sample, key: Any) -> Sample:
        result = self._inner.run(turned(sample, self._places(sample), first=False), key)
        return turned(result, self._places(result), first=True)

    def _places(self, sample: Sample) -> Sequence[str | int]:
        if sample.names:
            return sample.names_of("image") + sample.names_of("mask")
        return range(1 if self.takes_boxes else len(sample.values))


def turned(sample: Sample, places: Sequence[str | int], *, first: bool) -> Sample:
    """With the channels of the entries at those names or positions moved to the front, or to the end."""

    def turn(x: Any, batch_axes: int) -> Any:
        if batch_axes and holds_objects(x):
            return [turn(item, 0) for item in x]
        if (xp := namespace(x)) is None or x.ndim - batch_axes < 3:
            return x
        return contiguous(xp.moveaxis(x, -1, -3)) if first else xp.moveaxis(x, -3, -1)

    entries = zip(sample.names or range(len(sample.values)), sample.values, strict=True)
    return sample.with_values(turn(x, sample.batch_axes) if place in places else x for place, x in entries)
