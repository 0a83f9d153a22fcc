"""Beta(alpha, alpha) as a table of quantiles, from which every backend picks the same value."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...._core import draws

_GRID_POINTS = 2**14
# Below this range every quantile is 0 or 1, and above it all lie within 1e-5 of a half.
_ALPHA_RANGE = 1e-9, 1e11


@lru_cache(maxsize=64)
def beta_quantiles(alpha: float) -> NDArray[np.float64]:
    """The values at `draws.quantiles()`.

    For a small alpha the density has poles at 0 and 1. That of t = logit(x) is smooth for any alpha, being
    proportional to cosh(t / 2) ** (-2 alpha), so it is integrated instead, from 0 to far into its tail.
    """
    alpha = min(max(alpha, _ALPHA_RANGE[0]), _ALPHA_RANGE[1])
    t = np.linspace(0, 20 / alpha + 9 / math.sqrt(alpha), _GRID_POINTS)
    density = np.exp(-2 * alpha * (np.logaddexp(t / 2, -t / 2) - math.log(2)))
    mass = np.cumulative_sum(density[1:] + density[:-1], include_initial=True)
    signed = 2 * draws.quantiles() - 1
    logits = np.sign(signed) * np.interp(np.abs(signed), mass / mass[-1], t)
    quantiles: NDArray[np.float64] = (1 + np.tanh(logits / 2)) / 2
    return quantiles
