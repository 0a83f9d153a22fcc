"""Bend the waveform."""

from ..._core.varying import Varying
from ...functional.audio import distorting
from ..base import Transform

__all__ = ["Contrast", "Overdrive"]


class Contrast(Transform, function=distorting.contrast):
    enhancement_amount: Varying = 75.0


class Overdrive(Transform, function=distorting.overdrive):
    gain: Varying = 20.0
    color: Varying = 20.0
