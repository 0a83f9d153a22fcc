"""Change the sample rate."""

import math

from ..._core import checks
from ..._core.arrays import Array
from ..._core.enums import ResampleMethod
from ..._core.keys import KeyLike
from ..primitives.audio.padded import scaled_up
from ..primitives.audio.polyphase import Sinc, polyphase
from ..primitives.audio.samples import check_length
from ..stages import transform
from .arguments import fraction
from .stage import on_rows

__all__ = ["resample"]

_DEFAULT_BETA = 14.769656459379492
_LARGEST_BETA = 700  # The window's Bessel function overflows soon after.


@transform
def resample(
    waveform: Array,
    orig_freq: float = 16000,
    new_freq: float = 16000,
    resample_method: ResampleMethod = ResampleMethod.SINC_INTERPOLATION,
    lowpass_filter_width: int = 6,
    rolloff: float = 0.99,
    beta: float | None = None,
    *,
    key: KeyLike = None,
) -> Array:
    """Interpolate with a windowed sinc, to `ceil(time * new_freq / orig_freq)` samples.

    The rates are cut to whole numbers, and only their ratio counts. Beyond its ends the clip is silent.

    Args:
        lowpass_filter_width: The zero crossings on each side of the sinc. More give a sharper filter.
        rolloff: The filter's cut-off, as a share of the highest frequency that both rates can hold.
        beta: The shape of the window of `KAISER_WINDOW`. None means 14.77.

    >>> F.resample(np.zeros((2, 44100), np.float32), 44100, 16000).shape
    (2, 16000)
    """
    old = int(checks.number("orig_freq", orig_freq, 1, checks.INT32_MAX))
    new = int(checks.number("new_freq", new_freq, 1, checks.INT32_MAX))
    kaiser = checks.member("resample_method", resample_method, ResampleMethod) is ResampleMethod.KAISER_WINDOW
    beta = _DEFAULT_BETA if beta is None else checks.number("beta", beta, 0, _LARGEST_BETA)
    common = math.gcd(old, new)
    zeros = checks.count("lowpass_filter_width", lowpass_filter_width)
    sinc = Sinc(old // common, new // common, zeros, fraction("rolloff", rolloff), beta if kaiser else None)

    def convert(rows: Array) -> Array:
        length = scaled_up(rows.shape[-1], new, old)
        check_length(rows, length)
        return rows if old == new or length == 0 else polyphase(rows, sinc, length)

    return on_rows(convert).timed(lambda lengths: scaled_up(lengths, sinc.up, sinc.down))(waveform, key=key)
