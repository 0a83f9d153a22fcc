"""Effects that mix a waveform with a copy whose delay rises and falls."""

from ..._core.enums import Interpolation, Modulation
from ...functional.audio import sweeping
from ...functional.stages import Stage
from ..base import Transform


class Flanger(Transform, function=sweeping.flanger):
    sample_rate: int
    delay: float = 0.0
    depth: float = 2.0
    regen: float = 0.0
    width: float = 71.0
    speed: float = 0.5
    phase: float = 25.0
    modulation: Modulation = Modulation.SINUSOIDAL
    interpolation: Interpolation = Interpolation.LINEAR

    def _prepare(self) -> Stage:
        return sweeping.prepare_flanger(
            self.sample_rate,
            self.delay,
            self.depth,
            self.regen,
            self.width,
            self.speed,
            self.phase,
            self.modulation,
            self.interpolation,
        )


class Phaser(Transform, function=sweeping.phaser):
    sample_rate: int
    gain_in: float = 0.4
    gain_out: float = 0.74
    delay_ms: float = 3.0
    decay: float = 0.4
    mod_speed: float = 0.5
    sinusoidal: bool = True

    def _prepare(self) -> Stage:
        return sweeping.prepare_phaser(
            self.sample_rate,
            self.gain_in,
            self.gain_out,
            self.delay_ms,
            self.decay,
            self.mod_speed,
            self.sinusoidal,
        )
