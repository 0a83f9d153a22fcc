"""Change the sample rate by a ratio of integers."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...._core import limits
from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from ...._core.dtypes import item_size, name_of
from ..projection import project
from .constants import Constant
from .samples import excerpt, segments

_GROUP = 16
_MANY_PHASES = 1024
_MOST_REPEATS = 16
_WEIGHTS_AT_A_TIME = 2**14


class Sinc(NamedTuple):
    """A low-pass filter that turns `down` samples into `up`, with `zeros` crossings on either side.

    Its window is Kaiser's, or Hann's if `beta` is None.
    """

    down: int
    up: int
    zeros: int
    rolloff: float
    beta: float | None

    @property
    def cutoff(self) -> float:
        """As a share of the input's bandwidth."""
        return self.rolloff * min(self.up / self.down, 1)

    @property
    def reach(self) -> int:
        """Inputs this far from an output, or further, weigh nothing."""
        return math.ceil(self.zeros / self.cutoff)

    def weights(self, inputs: Array, outputs: Array) -> Array:
        """What the inputs at these indices add to the outputs at those. NumPy arrays that broadcast."""
        distance = (inputs * self.up - outputs * self.down) * (self.cutoff / self.up)
        share = np.minimum(np.abs(distance) / self.zeros, 1)
        if self.beta is None:
            window = np.cos(share * (np.pi / 2)) ** 2
        else:
            window = np.i0(self.beta * np.sqrt(1 - share**2)) / np.i0(self.beta)
        return np.where(share < 1, self.cutoff * np.sinc(distance) * window, 0)


class Bands(NamedTuple):
    """The weights repeat after `down` inputs and `up` outputs. Of those, only a diagonal band is not 0.

    Each group of neighbouring outputs reads `span` inputs from its start: `weights` is (groups, span, group).
    """

    down: int
    up: int
    starts: Array
    weights: Constant


@primitive
def polyphase(rows: Array, sinc: Sinc, length: int) -> Array:
    """The first `length` outputs, where output j is the sum over i of `x[i] * sinc.weights(i, j)`."""
    bands = bands_of(sinc, name_of(rows.dtype))
    return resample_periods(rows, bands, 0, -(-length // bands.up))[:, :length]


def resample_periods(rows: Array, bands: Bands, first: int, count: int) -> Array:
    """The outputs of `count` periods, starting with period number `first`."""
    xp = namespace(rows)
    groups, span, group = bands.weights.values.shape
    starts = (bands.starts[:, None] + bands.down * np.arange(first, first + count)).ravel()
    needed = excerpt(rows, int(starts[0]), int(starts[-1]) + span)
    inputs = xp.reshape(segments(needed, starts - starts[0], span), (rows.shape[0], groups, count, span))
    outputs = xp.permute_dims(project(inputs, bands.weights.like(rows)), (0, 2, 1, 3))
    periods = xp.reshape(outputs, (rows.shape[0], count, groups * group))[..., : bands.up]
    return xp.reshape(periods, (rows.shape[0], count * bands.up))


@lru_cache(maxsize=32)
def bands_of(sinc: Sinc, dtype: str) -> Bands:
    group = _GROUP // 2 if sinc.up > _MANY_PHASES else _GROUP  # Narrow groups hold fewer zeros.
    span = 2 * sinc.reach + -(-(group - 1) * sinc.down // sinc.up)
    # A short period is repeated until groups fill it, and until a group's inputs do not overlap its next.
    filling = group // math.gcd(sinc.up, group) if sinc.up < 4 * group else 1
    repeats = filling * min(-(-span // (sinc.down * filling)), _MOST_REPEATS)
    groups = -(-sinc.up * repeats // group)
    limits.check_table(
        "the filter for this ratio of rates and this width", (groups, span, group), item_size(dtype)
    )
    outputs = np.arange(groups * group).reshape(groups, 1, group)
    starts = outputs[:, :, :1] * sinc.down // sinc.up - sinc.reach + 1
    weights = np.empty((groups, span, group), dtype)
    step = max(_WEIGHTS_AT_A_TIME // (span * group), 1)
    for first in range(0, groups, step):
        some = slice(first, first + step)
        weights[some] = sinc.weights(starts[some] + np.arange(span)[:, None], outputs[some])
    return Bands(sinc.down * repeats, sinc.up * repeats, starts.ravel(), Constant(weights))
