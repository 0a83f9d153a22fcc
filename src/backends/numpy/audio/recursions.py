"""Filters and delay lines, sample by sample with a state of float64."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.delay import Mix, Sweep
from ....functional.primitives.audio.realization import Coefficients
from ....functional.primitives.audio.recurrence import in_delays
from ...registry import register
from ..deferred import compiled_module
from .blocks import read_only

_LOOPS = "audio.sample_loops"


@register("linear_filter", "numpy", requires=["numba"], extra="cpu")
def linear_filter(rows: Array, b: Coefficients, a: Coefficients, clamp: bool) -> Array:
    out = np.empty(rows.shape, rows.dtype)
    loops = compiled_module(_LOOPS)
    run = loops.biquad if len(a) == 3 else loops.any_order
    run(read_only(rows), np.array(b), np.array(a), 1.0 if clamp else np.inf, out)
    return out


@register("swept_delay", "numpy", requires=["numba"], extra="cpu")
def swept_delay(rows: Array, sweep: Sweep, feedback: float, mix: Mix) -> Array:
    out = np.empty(rows.shape, rows.dtype)
    delays, offsets = sweep.delays.values, np.array(sweep.offsets)
    compiled_module(_LOOPS).swept_delay(
        read_only(rows), delays, offsets, sweep.taps == 3, feedback, np.array(mix), out
    )
    return out


@register("varying_biquad", "numpy", requires=["numba"], extra="cpu")
def varying_biquad(rows: Array, numerator: Array, denominator: Array) -> Array:
    b, a = (np.stack(in_delays(terms.T.astype(np.float64)), axis=1) for terms in (numerator, denominator))
    b, a, source, out = b / a[:, :1], a / a[:, :1], read_only(rows), np.empty(rows.shape, rows.dtype)
    for i in range(len(rows)):
        compiled_module(_LOOPS).biquad(source[i : i + 1], b[i], a[i], 1.0, out[i : i + 1])
    return out
