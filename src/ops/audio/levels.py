"""Change the level of a waveform."""

from ..._core.enums import FadeShape, GainType
from ...functional.audio import levels
from ...functional.stages import Stage
from ..base import Transform


class Gain(Transform, function=levels.gain):
    gain_db: float = 1.0

    def _prepare(self) -> Stage:
        return levels.prepare_gain(self.gain_db)


class Vol(Transform, function=levels.vol):
    gain: float
    gain_type: GainType = GainType.AMPLITUDE

    def _prepare(self) -> Stage:
        return levels.prepare_vol(self.gain, self.gain_type)


class DCShift(Transform, function=levels.dc_shift):
    shift: float
    limiter_gain: float | None = None

    def _prepare(self) -> Stage:
        return levels.prepare_dc_shift(self.shift, self.limiter_gain)


class Fade(Transform, function=levels.fade):
    fade_in_len: int = 0
    fade_out_len: int = 0
    fade_shape: FadeShape = FadeShape.LINEAR

    def _prepare(self) -> Stage:
        return levels.prepare_fade(self.fade_in_len, self.fade_out_len, self.fade_shape)
