"""Between linear values and decibels."""

import math

from ..._core import checks
from ..._core.arrays import Array, namespace
from ..._core.enums import ScaleType
from ..._core.keys import KeyLike
from ..stages import map_values, transform
from .stage import SPECTROGRAM, AudioStage, as_samples, floats

__all__ = ["amplitude_to_db", "db_to_amplitude"]


@transform
def amplitude_to_db(
    spectrogram: Array,
    stype: ScaleType = ScaleType.POWER,
    ref_value: float = 1.0,
    amin: float = 1e-10,
    top_db: float | None = 80.0,
    *,
    key: KeyLike = None,
) -> Array:
    """Express (..., freq, time) in decibels above `ref_value`.

    Args:
        amin: Smaller values, and a smaller `ref_value`, count as this.
        top_db: Raise values to at most this far below the peak of the last three axes, so that a clip's
            channels share one floor. In `batch`, no two samples share one. None sets no floor.

    >>> F.amplitude_to_db([[1000.0, 1.0, 0.0]]).round(6)
    array([[ 30.,   0., -50.]])
    """
    per_decade = 10 if checks.member("stype", stype, ScaleType) is ScaleType.POWER else 20
    amin = checks.positive("amin", amin)
    reference = per_decade * math.log10(max(checks.positive("ref_value", ref_value), amin))
    depth = None if top_db is None else checks.positive("top_db", top_db)

    def convert(x: Array, batch_axes: int) -> Array:
        values = floats(x, batch_axes, SPECTROGRAM)
        xp = namespace(values)
        lowest = max(amin, float(xp.finfo(values.dtype).smallest_normal))
        if depth is not None and 0 not in values.shape:
            clip_axes = tuple(range(max(values.ndim - 3, batch_axes), values.ndim))
            peak = xp.max(values, axis=clip_axes, keepdims=True)
            lowest = xp.maximum(peak * 10 ** (-depth / per_decade), lowest)
        return per_decade * xp.log10(xp.maximum(values, lowest)) - reference

    return AudioStage(convert).timed(reads=None)(spectrogram, key=key)


@transform
def db_to_amplitude(x: Array, ref: float, power: float, *, key: KeyLike = None) -> Array:
    """`ref * 10 ** (power * x / 10)`. A `power` of 1 gives powers, and 0.5 magnitudes.

    >>> F.db_to_amplitude([0.0, 20.0], 1, 0.5).round(6)
    array([ 1., 10.])
    """
    ref, rate = checks.number("ref", ref), checks.number("power", power) * math.log(10) / 10
    return map_values(lambda x: ref * namespace(x).exp(rate * as_samples(x))).timed()(x, key=key)
