"""Effects that mix a waveform with a copy whose delay rises and falls."""

from ..._core.enums import Interpolation, Modulation
from ...functional.audio import modulation
from ..base import Transform

__all__ = ["Flanger", "Phaser"]


class Flanger(Transform, function=modulation.flanger):
    sample_rate: int
    delay: float = 0.0
    depth: float = 2.0
    regen: float = 0.0
    width: float = 71.0
    speed: float = 0.5
    phase: float = 25.0
    modulation: Modulation = Modulation.SINUSOIDAL
    interpolation: Interpolation = Interpolation.LINEAR


class Phaser(Transform, function=modulation.phaser):
    sample_rate: int
    gain_in: float = 0.4
    gain_out: float = 0.74
    delay_ms: float = 3.0
    decay: float = 0.4
    mod_speed: float = 0.5
    sinusoidal: bool = True
