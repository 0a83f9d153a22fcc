"""Move, cut and mix down the samples of a clip."""

from ..._core.varying import Varying
from ...functional.audio import editing
from ..base import Transform

__all__ = ["FitLength", "TimeShift", "ToMono"]


class TimeShift(Transform, function=editing.time_shift):
    shift: Varying
    wrap: bool = False


class FitLength(Transform, function=editing.fit_length):
    length: int
    position: Varying = 0.0
    pad: str = "zeros"


class ToMono(Transform, function=editing.to_mono):
    pass
