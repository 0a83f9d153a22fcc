"""Change the level of a waveform."""

from ..._core.enums import FadeShape, GainType
from ..._core.varying import Varying
from ...functional.audio import levels
from ..base import Transform

__all__ = ["DCShift", "Fade", "Gain", "PeakNormalize", "RandomPolarity", "RmsNormalize", "Vol"]


class Gain(Transform, function=levels.gain):
    gain_db: Varying = 1.0


class Vol(Transform, function=levels.vol):
    gain: Varying
    gain_type: GainType = GainType.AMPLITUDE


class DCShift(Transform, function=levels.dc_shift):
    shift: Varying
    limiter_gain: Varying | None = None


class Fade(Transform, function=levels.fade):
    fade_in_len: int = 0
    fade_out_len: int = 0
    fade_shape: FadeShape = FadeShape.LINEAR


class RandomPolarity(Transform, function=levels.random_polarity):
    prob: Varying = 0.5


class PeakNormalize(Transform, function=levels.peak_normalize):
    level_db: Varying = 0.0


class RmsNormalize(Transform, function=levels.rms_normalize):
    level_db: Varying = -20.0
