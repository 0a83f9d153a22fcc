"""Change the sample rate."""

from ..._core.enums import ResampleMethod
from ...functional.audio import resampling
from ...functional.stages import Stage
from ..base import Transform


class Resample(Transform, function=resampling.resample):
    orig_freq: float = 16000
    new_freq: float = 16000
    resample_method: ResampleMethod = ResampleMethod.SINC_INTERPOLATION
    lowpass_filter_width: int = 6
    rolloff: float = 0.99
    beta: float | None = None

    def _prepare(self) -> Stage:
        return resampling.prepare_resample(
            self.orig_freq,
            self.new_freq,
            self.resample_method,
            self.lowpass_filter_width,
            self.rolloff,
            self.beta,
        )
