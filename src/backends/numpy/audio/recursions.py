"""Filters and delay lines, sample by sample with a state of float64."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.delay import Mix, Sweep
from ....functional.primitives.audio.realization import Coefficients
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
