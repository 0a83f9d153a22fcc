"""Bend the waveform."""

import math

from ..._core import checks
from ..._core.arrays import Array, namespace
from ..primitives.audio.recurrence import linear_filter
from ..primitives.audio.samples import clip_samples
from ..stages import Elementwise, Stage
from ..stages.base import quietly
from .stage import as_float, on_rows

# It takes out the offset that `color` put in. Its gain of 0.75 is the distortion's share of the result.
_DC_BLOCKER = (0.75, -0.75, 0.0), (1.0, -0.995, 0.0)


def contrast(waveform: Array, enhancement_amount: float = 75.0) -> Array:
    """Make a waveform in [-1, 1] sound louder within that range, as SoX's `contrast` does.

    Args:
        enhancement_amount: From 0, which still has an effect, to 100.

    >>> F.contrast([0.0, 0.25, 1.0]).round(3)
    array([0.   , 0.473, 1.   ])
    """
    return prepare_contrast(enhancement_amount)(waveform)


def prepare_contrast(enhancement_amount: float) -> Stage:
    ripple = checks.number("enhancement_amount", enhancement_amount, 0, 100) / 750

    @quietly
    def enhance(x: Array) -> Array:
        xp, angles = namespace(x), as_float(x) * (math.pi / 2)
        # Written so that NumPy reuses each large temporary for the next step.
        return xp.sin(xp.sin(angles * 4) * ripple + angles)

    return Elementwise(enhance)


def overdrive(waveform: Array, gain: float = 20.0, color: float = 20.0) -> Array:
    """Mix in a softly clipped copy, as SoX's `overdrive` does, and limit to [-1, 1].

    Args:
        gain: The boost in dB before the clipping, from 0 to 100.
        color: The amount of even harmonics, from 0 to 100.

    >>> F.overdrive([0.0, 0.5], color=0)
    array([0.  , 0.75])
    """
    return prepare_overdrive(gain, color)(waveform)


def prepare_overdrive(gain: float, color: float) -> Stage:
    ratio, offset = (
        10 ** (checks.number("gain", gain, 0, 100) / 20),
        checks.number("color", color, 0, 100) / 200,
    )

    def distort(rows: Array) -> Array:
        if rows.shape[-1] == 0:
            return rows
        driven = clip_samples(rows, ratio, offset)
        rounded = driven * (driven * driven * (-1 / 3) + 1)
        return clip_samples(linear_filter(rounded, *_DC_BLOCKER, False) + 0.5 * rows)

    return on_rows(distort)
