"""Apply the bands of a polyphase filter, with a group's outputs in the lanes of a vector."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ..loops import compiled, inlined
from ..simd import item, load, on_floats, put, store

PERIODS_AT_ONCE = 4
_LANES = 8

_add_product = on_floats(lambda total, weights, sample: total + weights * sample)


@compiled
def filter_periods(samples: Array, weights: Array, offsets: Array, down: int, up: int, out: Array) -> None:
    """Fill `out` from `samples`, which begin with the first period's. A group has 8 or 16 outputs."""
    groups, span, group = weights.shape
    last, second = (len(out) - 1) // up, group - _LANES
    sums, zeros = np.empty(2 * _LANES, out.dtype), np.zeros(_LANES, out.dtype)
    for period in range(0, last + 1, PERIODS_AT_ONCE):
        # Past the end, the last period is worked out again.
        starts = period * down, min(period + 1, last) * down, min(period + 2, last) * down
        final = min(period + 3, last) * down
        for g in range(groups):
            a = b = c = d = load(zeros, 0, 8), load(zeros, 0, 8)
            for k in range(span):
                at, i = (g * span + k) * group, item(offsets, g) + k
                factors = load(weights, at, 8), load(weights, at + second, 8)
                a = _add(a, factors, item(samples, starts[0] + i))
                b = _add(b, factors, item(samples, starts[1] + i))
                c = _add(c, factors, item(samples, starts[2] + i))
                d = _add(d, factors, item(samples, final + i))
            for p, (low, high) in enumerate((a, b, c, d)):
                to = (period + p) * up + g * group
                room = min(up - g * group, len(out) - to)
                if room >= group:
                    store(out, to, low)
                    store(out, to + second, high)
                else:
                    store(sums, 0, low)
                    store(sums, second, high)
                    for lane in range(room):
                        put(out, to + lane, item(sums, lane))


@inlined
def _add(sums: Any, weights: Any, sample: float) -> Any:
    return _add_product(sums[0], weights[0], sample), _add_product(sums[1], weights[1], sample)
