"""Change the sample rate."""

from ..._core.enums import ResampleMethod
from ...functional.audio import resampling
from ..base import Transform

__all__ = ["Resample"]


class Resample(Transform, function=resampling.resample):
    orig_freq: float = 16000
    new_freq: float = 16000
    resample_method: ResampleMethod = ResampleMethod.SINC_INTERPOLATION
    lowpass_filter_width: int = 6
    rolloff: float = 0.99
    beta: float | None = None
