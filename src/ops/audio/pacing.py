"""Play a waveform faster or slower."""

from ..._core.varying import Varying
from ...functional.audio import pacing
from ..base import Transform

__all__ = ["Speed", "Tempo"]


class Speed(Transform, function=pacing.speed):
    factor: Varying


class Tempo(Transform, function=pacing.tempo):
    factor: Varying
    n_fft: int = 512
