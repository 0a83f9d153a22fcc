"""A recursive filter, run block by block as matrix products."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...._core import limits
from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from ..control import Arrays
from ..projection import project
from .constants import Constant
from .realization import Coefficients, realize
from .samples import clip_samples, excerpt

_SHORTEST_BLOCK = 64
_NEGLIGIBLE = 1e-20
_LEAST_TERM = 1e-18  # At 0 Hz and at half the sample rate, a term of the denominator vanishes.


class _Blocks(NamedTuple):
    """What a block of samples, and the state before it, add to the block's output and to the next state."""

    input_to_output: Constant
    input_to_state: Constant
    state_to_output: Constant
    state_to_state: list[Constant]  # Across 1, 2, 4, ... blocks, until nothing is left.


@primitive
def linear_filter(rows: Array, b: Coefficients, a: Coefficients, clamp: bool) -> Array:
    """`y[n] = sum(b[k] x[n - k]) - sum(a[k] y[n - k] for k > 0)`, from rest, then limited if `clamp`.

    `b` and `a` are equally long, with two or more values, and `a[0]` is 1. The result is that of float64
    arithmetic, rounded: in float32 this recurrence as written is useless at low cut-offs.
    """
    xp = namespace(rows)
    blocks = _blocks(b, a)
    (count, length), size = rows.shape, len(blocks.input_to_output.values)
    steps = -(-length // size)
    inputs = xp.reshape(excerpt(rows, 0, steps * size), (count, steps, size))

    def later(states: Array, by: int) -> Array:
        return xp.concat([xp.zeros_like(states[:, :by, :]), states[:, : steps - by, :]], axis=1)

    states = later(project(inputs, blocks.input_to_state.like(rows)), 1)
    for level, decay in enumerate(blocks.state_to_state[: (steps - 1).bit_length()]):
        states = states + project(later(states, 2**level), decay.like(rows))
    outputs = project(inputs, blocks.input_to_output.like(rows))
    outputs = outputs + project(states, blocks.state_to_output.like(rows))
    result = xp.reshape(outputs, (count, steps * size))[:, :length]
    return clip_samples(result) if clamp else result


@primitive
def varying_biquad(rows: Array, numerator: Array, denominator: Array) -> Array:
    """`linear_filter`, clamped, with a biquad for each row.

    Each holds the terms of a polynomial in `(z - 1) / (z + 1)`, highest first, as (rows, 3). Unlike the
    coefficients of the delays, these keep their digits in float32 at low cut-offs.
    """
    xp, length = namespace(rows), rows.shape[1]
    (a, b, c, d), drives, taps, direct = state_variables(numerator, denominator)

    def later(x: Array, by: int) -> Array:
        return excerpt(x, -by, length - by)

    band, low = (later(rows, 1) * drive for drive in drives)
    for level in range((length - 1).bit_length()):  # Each round doubles how far back the states reach.
        earlier_band, earlier_low = later(band, 2**level), later(low, 2**level)
        band = band + earlier_band + (a * earlier_band + b * earlier_low)
        low = low + earlier_low + (c * earlier_band + d * earlier_low)
        a, b, c, d = 2 * a + a * a + b * c, b * (2 + a + d), c * (2 + a + d), 2 * d + d * d + b * c
    return xp.minimum(xp.maximum(taps[0] * band + taps[1] * low + direct * rows, -1.0), 1.0)


def state_variables(numerator: Array, denominator: Array) -> tuple[Arrays, Arrays, Arrays, Array]:
    """A state-variable filter with trapezoidal integrators (Simper, 2013), as columns with a row each.

    It gives the transition less the identity, row by row, and then the drive, tap and direct gain.
    """
    xp = namespace(denominator)
    m2, m1, m0 = (numerator[:, k : k + 1] for k in range(3))
    d2, d1, d0 = (xp.maximum(denominator[:, k : k + 1], _LEAST_TERM) for k in range(3))
    total, cross = d2 + d1 + d0, xp.sqrt(d2) * xp.sqrt(d0)
    a1, a2, a3 = d2 / total, cross / total, d0 / total
    high = m2 / d2
    band, low = (m1 - high * d1) / cross, m0 / d0 - high
    change = -2 * (d1 + d0) / total, -2 * a2, 2 * a2, -2 * a3
    taps = band * a1 + low * a2, low * (d2 + d1) / total - band * a2
    return change, (2 * a2, 2 * a3), taps, (m2 + m1 + m0) / total


def in_delays(terms: Sequence[float]) -> Coefficients:
    """A polynomial of `varying_biquad` as the coefficients that `linear_filter` takes."""
    second, first, constant = terms
    return second + first + constant, 2 * (constant - second), second - first + constant


@lru_cache(maxsize=64)
def _blocks(b: Coefficients, a: Coefficients) -> _Blocks:
    size = max(_SHORTEST_BLOCK, len(a))
    limits.check_output((size, size), 8)
    transition, drive, tap, direct = realize(b, a)
    drives, taps = [drive], [tap]
    with np.errstate(over="ignore", invalid="ignore"):  # An unstable filter outgrows every float.
        for _ in range(size - 1):
            drives.append(transition @ drives[-1])
            taps.append(taps[-1] @ transition)
        response = np.array([direct, *(np.array(taps[:-1]) @ drive)])
        decays: list[Array] = []
        decay = np.linalg.matrix_power(transition.T, size)
        while len(decays) < 32 and np.abs(decay).max() > _NEGLIGIBLE:
            decays.append(decay)
            decay = decay @ decay
    lag = np.arange(size) - np.arange(size)[:, None]
    return _Blocks(
        _table(np.triu(response[lag])),
        _table(np.array(drives[::-1])),
        _table(np.array(taps).T),
        [_table(decay) for decay in decays],
    )


def _table(values: Array) -> Constant:
    # Products with the far end of a decay would be subnormal, which processors handle slowly.
    return Constant(np.where(np.abs(values) < _NEGLIGIBLE * np.abs(values).max(), 0, values))
