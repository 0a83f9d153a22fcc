"""Bend the waveform."""

import math

from ..._core import varying
from ..._core.arrays import Array, namespace
from ..._core.draws import Drawn
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..primitives.audio.recurrence import linear_filter
from ..primitives.audio.samples import clip_samples
from ..stages import transform
from .arguments import amplitude_ratio
from .stage import AudioStage, as_factor, as_samples, by_rows, floats, scale_and_clip

__all__ = ["contrast", "overdrive"]

# It takes out the offset that `color` put in. Its gain of 0.75 is the distortion's share of the result.
_DC_BLOCKER = (0.75, -0.75, 0.0), (1.0, -0.995, 0.0)


@transform
def contrast(waveform: Array, enhancement_amount: Varying = 75.0, *, key: KeyLike = None) -> Array:
    """Make a waveform in [-1, 1] sound louder within that range, as SoX's `contrast` does.

    Args:
        enhancement_amount: From 0, which still has an effect, to 100.

    >>> F.contrast([0.0, 0.25, 1.0]).round(3)
    array([0.   , 0.473, 1.   ])
    """

    def enhance(x: Array, enhancement_amount: Drawn) -> Array:
        xp, angles = namespace(x), as_samples(x) * (math.pi / 2)
        # Written so that NumPy reuses each large temporary for the next step.
        return xp.sin(xp.sin(angles * 4) * (as_factor(enhancement_amount, angles) / 750) + angles)

    amount = varying.number("enhancement_amount", enhancement_amount, 0, 100)
    return AudioStage(enhance, enhancement_amount=amount).timed()(waveform, key=key)


@transform
def overdrive(waveform: Array, gain: Varying = 20.0, color: Varying = 20.0, *, key: KeyLike = None) -> Array:
    """Mix in a softly clipped copy, as SoX's `overdrive` does, and limit to [-1, 1].

    Args:
        gain: The boost in dB before the clipping, from 0 to 100.
        color: The amount of even harmonics, from 0 to 100.

    >>> F.overdrive([0.0, 0.5], color=0)
    array([0.  , 0.75])
    """

    def distort(x: Array, batch_axes: int, gain: Drawn, color: Drawn) -> Array:
        samples = floats(x, batch_axes)
        if samples.shape[-1] == 0:
            return samples
        driven = scale_and_clip(samples, amplitude_ratio(gain), as_factor(color, samples) / 200)
        rounded = driven * (driven * driven * (-1 / 3) + 1)
        return clip_samples(
            by_rows(lambda rows: linear_filter(rows, *_DC_BLOCKER, False), rounded) + 0.5 * samples
        )

    gain, color = varying.number("gain", gain, 0, 100), varying.number("color", color, 0, 100)
    return AudioStage(distort, gain=gain, color=color).timed()(waveform, key=key)
