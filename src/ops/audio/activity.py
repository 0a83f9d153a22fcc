"""Find where speech begins."""

from ...functional.audio import activity
from ...functional.stages import Stage
from ..base import Transform


class Vad(Transform, function=activity.vad):
    sample_rate: int
    trigger_level: float = 7.0
    trigger_time: float = 0.25
    search_time: float = 1.0
    allowed_gap: float = 0.25
    pre_trigger_time: float = 0.0
    boot_time: float = 0.35
    noise_up_time: float = 0.1
    noise_down_time: float = 0.01
    noise_reduction_amount: float = 1.35
    measure_freq: float = 20.0
    measure_duration: float | None = None
    measure_smooth_time: float = 0.4
    hp_filter_freq: float = 50.0
    lp_filter_freq: float = 6000.0
    hp_lifter_freq: float = 150.0
    lp_lifter_freq: float = 2000.0

    def _prepare(self) -> Stage:
        return activity.prepare_vad(
            self.sample_rate,
            self.trigger_level,
            self.trigger_time,
            self.search_time,
            self.allowed_gap,
            self.pre_trigger_time,
            self.boot_time,
            self.noise_up_time,
            self.noise_down_time,
            self.noise_reduction_amount,
            self.measure_freq,
            self.measure_duration,
            self.measure_smooth_time,
            self.hp_filter_freq,
            self.lp_filter_freq,
            self.hp_lifter_freq,
            self.lp_lifter_freq,
        )
