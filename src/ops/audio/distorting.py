"""Bend the waveform."""

from ...functional.audio import distorting
from ...functional.stages import Stage
from ..base import Transform


class Contrast(Transform, function=distorting.contrast):
    enhancement_amount: float = 75.0

    def _prepare(self) -> Stage:
        return distorting.prepare_contrast(self.enhancement_amount)


class Overdrive(Transform, function=distorting.overdrive):
    gain: float = 20.0
    color: float = 20.0

    def _prepare(self) -> Stage:
        return distorting.prepare_overdrive(self.gain, self.color)
