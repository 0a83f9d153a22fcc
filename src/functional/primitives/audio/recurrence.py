"""A recursive filter, run block by block as matrix products."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...._core import limits
from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from ..projection import project
from .constants import Constant
from .realization import Coefficients, realize
from .samples import clip_samples, excerpt

_SHORTEST_BLOCK = 64
_NEGLIGIBLE = 1e-20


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
